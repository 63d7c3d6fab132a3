import { DomUtils, parseDocument } from 'htmlparser2';
import { messageOf } from '../../domain/model/errors.ts';
import { download, type Site } from './download.ts';

const MAX_SITEMAPS = 50;
const SITEMAP_PATH = /sitemap[^/]*$|\.xml(\.gz)?$/i;

/** The addresses that a sitemap lists. For any other address, those in its site's sitemaps. */
export async function listPages(
  site: Site,
  onSkip: (address: string, why: string) => void,
): Promise<string[]> {
  const sitemaps = new Set(sitemapsOf(site));
  const pages = new Set<string>();
  // A set's loop also visits what is added on the way.
  for (const address of sitemaps) {
    if (sitemaps.size > MAX_SITEMAPS)
      throw new Error(`There are more than ${MAX_SITEMAPS} sitemaps. Give the address of one of them.`);
    try {
      const { isIndex, addresses } = parseSitemap((await download(new URL(address), site)).text);
      for (const each of addresses) (isIndex ? sitemaps : pages).add(each);
    } catch (error) {
      onSkip(address, messageOf(error));
    }
  }
  return [...pages];
}

/** Whether a page lies under the address that was given. Any page lies under a sitemap. */
export function isUnder({ pathname }: URL, page: string): boolean {
  if (SITEMAP_PATH.test(pathname) || !URL.canParse(page)) return true;
  return `${new URL(page).pathname}/`.startsWith(pathname.replace(/\/?$/, '/'));
}

function sitemapsOf({ url, robots }: Site): string[] {
  if (SITEMAP_PATH.test(url.pathname)) return [url.href];
  const named = robots.getSitemaps();
  return named.length > 0 ? named : [new URL('/sitemap.xml', url).href];
}

function parseSitemap(xml: string): { isIndex: boolean; addresses: string[] } {
  const root = parseDocument(xml, { xmlMode: true }).children.find(DomUtils.isTag);
  if (root?.name !== 'urlset' && root?.name !== 'sitemapindex') throw new Error('It is not an XML sitemap.');
  const addresses = DomUtils.getElementsByTagName('loc', root).map((loc) => DomUtils.textContent(loc).trim());
  return { isIndex: root.name === 'sitemapindex', addresses };
}
