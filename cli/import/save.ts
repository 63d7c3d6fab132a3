import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { markdownOfHtml } from '../../config/html-article.ts';
import { MAX_ARTICLES } from '../../config/knowledge-folder.ts';
import { messageOf } from '../../domain/errors.ts';
import { download } from './download.ts';
import { listPages } from './sitemap.ts';

const MAX_NAME_CHARACTERS = 60;

interface Imported {
  saved: { url: string; file: string }[];
  skipped: { url: string; reason: string }[];
}

/** Saves a help centre's pages, one after another, as Markdown files that name their address. */
export async function importSite(
  site: URL,
  { out, only = '' }: { out: string; only?: string },
  report: (line: string) => void,
): Promise<Imported> {
  const { saved, skipped }: Imported = { saved: [], skipped: [] };
  const skip = (url: string, reason: string): void => {
    skipped.push({ url, reason });
    report(`Skipped ${url}: ${reason}`);
  };
  const pages = (await listPages(site, skip)).filter((page) => page.includes(only));
  if (pages.length > MAX_ARTICLES)
    throw new Error(
      `There are ${pages.length} pages, and the limit is ${MAX_ARTICLES}. Choose some with --only.`,
    );

  for (const page of pages) {
    const article = await articleAt(page, site).catch((error: unknown) => skip(page, messageOf(error)));
    if (!article || saved.some(({ url }) => url === article.url.href)) continue;
    const file = join(out, fileNameOf(article.url));
    await mkdir(out, { recursive: true });
    await writeFile(file, `---\nurl: ${article.url.href}\n---\n\n${article.markdown}\n`);
    saved.push({ url: article.url.href, file });
    report(`Saved ${file}`);
  }
  return { saved, skipped };
}

async function articleAt(page: string, site: URL): Promise<{ url: URL; markdown: string }> {
  const { url, text } = await download(new URL(page), site, 'html');
  const markdown = markdownOfHtml(text, url.href);
  if (!markdown) throw new Error('It holds no text. Scripts are not run.');
  return { url, markdown };
}

/**
 * The hash keeps the name from colliding with another page's or a file of the user's,
 * and is the same each time.
 */
function fileNameOf({ href, pathname }: URL): string {
  const words = pathname
    .replaceAll(/%..|\.html?$/gi, '')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['index'];
  const hash = createHash('sha256').update(href).digest('hex').slice(0, 8);
  return `${words.join('-').slice(-MAX_NAME_CHARACTERS).replace(/^-/, '')}-${hash}.md`;
}
