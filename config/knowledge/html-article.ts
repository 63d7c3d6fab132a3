import { DomUtils, ElementType, parseDocument } from 'htmlparser2';
import { NodeHtmlMarkdown } from 'node-html-markdown';

/** The parser's time grows with the square of the open tags. */
const MAX_TAGS = 50_000;
const NOT_CONTENT = ['head', 'title', 'nav', 'footer', 'select', 'img', 'svg', 'noscript', 'template'];

const converter = new NodeHtmlMarkdown({ ignore: NOT_CONTENT, bulletMarker: '-', maxConsecutiveNewlines: 2 });

/** A page's own content, without the site around it, under its title. With an address, its links become absolute. */
export function markdownOfHtml(html: string, address?: string): string {
  if (html.split('<', MAX_TAGS + 1).length > MAX_TAGS) throw new Error('It has more than 50,000 HTML tags.');
  const page = parseDocument(html);
  const [title] = DomUtils.getElementsByTagName('title', page);
  // A page may have several, with the article in any of them.
  const mains = DomUtils.removeSubsets(DomUtils.getElementsByTagName('main', page));
  const content =
    mains.length > 0 ? mains : page.children.filter(({ type }) => type !== ElementType.Directive);
  for (const { attribs } of DomUtils.getElementsByTagName('a', page)) {
    const { href } = attribs;
    if (href && URL.canParse(href, address)) attribs['href'] = new URL(href, address).href;
  }
  const markdown = converter
    .translate(
      DomUtils.getOuterHTML(content, {
        encodeEntities: 'utf8',
      }),
    )
    .trim();
  const heading = title && DomUtils.textContent(title).replaceAll(/\s+/g, ' ').trim();
  return markdown && heading && !/^# /m.test(markdown) ? `# ${heading}\n\n${markdown}` : markdown;
}
