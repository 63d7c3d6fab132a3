import MarkdownIt, {
  type MarkdownIt as Parser,
  type StateCore,
  type StateInline,
  type Token,
} from 'markdown-it';

// A model writes Markdown. Every other text is plain, since it may hold a customer's words or a tool's values.
// Either kind is parsed here and written anew for its channel, so a helpdesk sees only the markup that we meant.

export interface Wording {
  text: string;
  isMarkdown?: boolean | undefined;
}

/** How text, emphasis and links are written. */
interface Style {
  escape(text: string): string;
  hasMarks: boolean;
  hasLabels: boolean;
}

interface Node {
  token: Token;
  children: Node[];
}

const BARE: Style = { escape: String, hasMarks: false, hasLabels: false };
const MAX_DEPTH = 20;
const SAFE_LINK = /^(?:https?:\/\/|mailto:|tel:)/i;
/** Models use underscores in codes far more than for emphasis, and asterisks in masks such as `****1111`. */
const NO_EMPHASIS = /_+|\*{4,}|(?<=[a-z\d])\*+(?=[a-z\d])|(?<![\p{L}\d])\*+(?:-\*+)+/iuy;
const INLINE_MARKUP =
  /[*`~|]|\\(?![\p{L}\d ])|(?<![\p{L}\d])_|_(?![\p{L}\d])|\](?=[(:])|<(?=\S)|&(?=#?\w+;)/gu;
const CODE_INDENT = /^(?: {4}| *\t)[ \t]*/gm;
const BLOCK_MARKUP = /^[ \t]*(?:\d{1,9}(?=[.)](?:\s|$))|(?=>|(?:#+|[+-])(?:\s|$)|[=-][ =-]*$))/gm;

const markdown = new MarkdownIt({ linkify: true, breaks: true })
  // Each of these would swallow or change what was more likely meant as text.
  .disable(['code', 'lheading', 'reference', 'entity'])
  .use(withSafeLinks);
markdown.inline.ruler.before('emphasis', 'no_emphasis', skipNoEmphasis);
markdown.core.ruler.after('block', 'as_written', keepAsWritten);

const plain = new MarkdownIt('zero', { linkify: true, breaks: true })
  .enable(['linkify', 'newline'])
  .use(withSafeLinks);

export function toHtml(wording: Wording): string {
  return markdown.renderer
    .render(asMarkdown(wording) ?? plain.parse(wording.text, {}), markdown.options, {})
    .trim();
}

/** With no marks, and with each link's address after its words. */
export function toText(wording: Wording): string {
  const tokens = asMarkdown(wording);
  return tokens ? blocksOf(treeOf(tokens), BARE) : wording.text;
}

/** For a helpdesk that renders Markdown. Without `hasLabels`, links are spelt out. */
export function toMarkdown(wording: Wording, hasLabels = true): string {
  const tokens = asMarkdown(wording) ?? plain.parse(wording.text, {});
  return blocksOf(treeOf(tokens), { escape: escapeMarkdown, hasMarks: true, hasLabels });
}

/** Markdown that renders as this text. Only what could be markup is escaped. */
export function escapeMarkdown(text: string): string {
  return text
    .replaceAll(CODE_INDENT, '   ')
    .replaceAll(INLINE_MARKUP, '\\$&')
    .replaceAll(BLOCK_MARKUP, '$&\\');
}

/** Null for a plain text, and for Markdown so deep that the parser would drop some of it. */
function asMarkdown({ text, isMarkdown }: Wording): Token[] | null {
  if (!isMarkdown) return null;
  const tokens = markdown.parse(text, {});
  const all = tokens.flatMap((token) => [token, ...(token.children ?? [])]);
  return all.every(({ level }) => level < MAX_DEPTH) ? tokens : null;
}

function withSafeLinks(parser: Parser): void {
  parser.validateLink = (url) => SAFE_LINK.test(url);
  parser.normalizeLinkText = (url) => url;
  parser.core.ruler.push('safe_links', ({ tokens }) => {
    for (const block of tokens) block.children &&= block.children.flatMap(withoutImage).filter(isLive);
  });
}

/** An image would tell its host when the mail is read, so it becomes a link. */
function withoutImage(token: Token, at: number, all: Token[]): Token[] {
  if (token.type !== 'image') return [token];
  const address = String(token.attrGet('src'));
  const open = new MarkdownIt.Token('link_open', 'a', 1);
  open.attrSet('href', address);
  const label = Object.assign(new MarkdownIt.Token('text', '', 0), { content: token.content || address });
  const isInLink = all.slice(0, at).findLast(({ tag }) => tag === 'a')?.nesting === 1;
  return isInLink ? [label] : [open, label, new MarkdownIt.Token('link_close', 'a', -1)];
}

/** An address within markup that is shown as text, such as `[x](…)` or `href="…"`, is not made a link. */
function isLive({ markup, nesting }: Token, at: number, all: Token[]): boolean {
  const before = all[nesting === 1 ? at - 1 : at - 3]?.content ?? '';
  return markup !== 'linkify' || !/\]\($|=["']$/.test(before.slice(-2));
}

function skipNoEmphasis(state: StateInline, isSilent: boolean): boolean {
  NO_EMPHASIS.lastIndex = state.pos;
  const [marks] = NO_EMPHASIS.exec(state.src) ?? [];
  if (!marks) return false;
  if (!isSilent) state.pending += marks;
  state.pos += marks.length;
  return true;
}

/** A list of dates keeps its numbers, and a line of asterisks or underscores is a mask or a blank. */
function keepAsWritten(state: StateCore): void {
  const lines = state.src.split('\n');
  state.tokens = state.tokens.flatMap((token) => {
    if (token.type === 'list_item_open' && token.info) token.attrSet('value', token.info);
    if (token.type !== 'hr' || token.markup.startsWith('-') || token.markup === '***') return [token];
    const content = escapeMarkdown(/[*_].*/.exec(lines[token.map?.[0] ?? 0] ?? '')?.[0] ?? '');
    const text = Object.assign(new state.Token('inline', '', 0), { content, children: [] });
    return [new state.Token('paragraph_open', 'p', 1), text, new state.Token('paragraph_close', 'p', -1)];
  });
}

function treeOf(tokens: Token[]): Node[] {
  const root: Node[] = [];
  const open = [root];
  for (const token of tokens) {
    const node = { token, children: treeOf(token.children ?? []) };
    if (token.nesting === -1) open.pop();
    else open.at(-1)?.push(node);
    if (token.nesting === 1) open.push(node.children);
  }
  return root;
}

function blocksOf(nodes: Node[], style: Style, gap = '\n\n'): string {
  return nodes.map((node) => blockOf(node, style)).join(gap);
}

function blockOf({ token, children }: Node, style: Style): string {
  const inside = (gap?: string): string => blocksOf(children, style, gap);
  switch (token.type) {
    case 'inline':
      return inlineOf(children, style);
    case 'heading_open':
      return style.hasMarks ? `${token.markup} ${inside()}` : inside();
    case 'blockquote_open':
      return inside().replaceAll(/^/gm, '> ');
    case 'list_item_open': {
      const marker = token.info ? `${token.info}${token.markup} ` : '- ';
      const gap = children[0]?.token.hidden ? '\n' : '\n\n';
      return marker + inside(gap).replaceAll(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`);
    }
    case 'fence':
      return style.hasMarks ? `${token.markup}\n${token.content}${token.markup}` : token.content.trimEnd();
    case 'hr':
      return '---';
    // Few channels can show a table.
    case 'tr_open':
      return inside(' | ');
    default:
      return inside('\n');
  }
}

function inlineOf(nodes: Node[], style: Style): string {
  const lastLink = style.hasLabels
    ? nodes.findLastIndex(({ token }) => token.type === 'link_open' && token.info !== 'auto')
    : -1;
  const pieces = nodes.map(({ token, children }, at) => {
    const { type, markup, content } = token;
    if (type === 'text') {
      // Some characters are markup only at the start of a line.
      const opensLine = nodes[at - 1]?.token.type.endsWith('break') ?? true;
      const escaped = opensLine ? style.escape(content) : style.escape(`.${content}`).slice(1);
      // Before a link, an exclamation mark would make an image, and a bracket would take the link's own.
      return at < lastLink ? escaped.replaceAll(/\[|!$/g, '\\$&') : escaped;
    }
    if (type === 'link_open') return linkOf({ token, children }, style);
    if (type.endsWith('break')) return '\n';
    const inside = type === 'code_inline' ? content : inlineOf(children, style);
    const padding = type === 'code_inline' && content.includes('`') ? ' ' : '';
    // Struck-out words would say the opposite without their marks.
    return style.hasMarks || type === 's_open' ? markup + padding + inside + padding + markup : inside;
  });
  return pieces.join('');
}

function linkOf({ token, children }: Node, style: Style): string {
  const address = String(token.attrGet('href'));
  const words = inlineOf(children, BARE);
  // Most renderers would take a backslash for a part of an address.
  const spelt = (text: string): string =>
    style.escape(text) !== text && /^https?:[^\s<>]+$/i.test(text) ? `<${text}>` : style.escape(text);
  const target = address.replace(/^(?:mailto|tel):/i, '');
  if (token.info === 'auto' || words === target) return spelt(words);
  if (!style.hasLabels) return `${style.escape(words)} (${spelt(target)})`;
  const label = style.escape(words).replaceAll(/\[|\](?![(:])/g, '\\$&');
  return `[${label}](${address.replaceAll(/[()]/g, '\\$&')})`;
}
