import type { Passage } from '../../domain/model/actions.ts';

/** About what a small embedding model reads. */
const MAX_PASSAGE_CHARACTERS = 1000;

const PIECE = new RegExp(`.{1,${MAX_PASSAGE_CHARACTERS}}(?:\\s|$)|.{1,${MAX_PASSAGE_CHARACTERS}}`, 'gu');
/** It starts with a key. Other text between two rules is part of the article. */
const FRONT_MATTER = /^--- *\n(?=(?:#[^\n]*\n| *\n)*[\w-]+:\s).*?\n--- *\n/s;
const ADDRESS = /^url: *["']?(https?:\/\/\S+?)["']? *$/im;

/**
 * Splits Markdown at its headings, and long sections between paragraphs. Each passage starts with its
 * headings. Its source is the `url` of the front matter, or else the article's name.
 */
export function passagesOf({ name, text }: { name: string; text: string }): Passage[] {
  const markdown = text.replaceAll(/\r\n?/g, '\n');
  const [frontMatter = ''] = FRONT_MATTER.exec(markdown) ?? [];
  const source = ADDRESS.exec(frontMatter)?.[1] ?? name;
  const passages: Passage[] = [];
  const headings: string[] = [];
  let body = '';
  let inCode = false;
  const finish = (): void => {
    const title = headings.filter(Boolean).join(' > ');
    if (body.trim()) passages.push({ source, text: `${title}\n${body.trim()}`.trim() });
    body = '';
  };

  for (const line of markdown.slice(frontMatter.length).split('\n')) {
    if (line.startsWith('```')) inCode = !inCode;
    const [, marks, heading] = (inCode ? null : /^(#{1,6})\s+(.*)/.exec(line)) ?? [];
    if (marks && heading && heading.length <= MAX_PASSAGE_CHARACTERS) {
      finish();
      headings.length = marks.length - 1;
      headings.push(heading.trim());
      continue;
    }
    if (line.trim() === '' && body.length > MAX_PASSAGE_CHARACTERS / 2) finish();
    for (const piece of line.match(PIECE) ?? ['']) {
      if (body.length + piece.length > MAX_PASSAGE_CHARACTERS) finish();
      body += `${piece}\n`;
    }
  }
  finish();
  return passages;
}
