import { readdir, readFile, stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { messageOf } from '../domain/errors.ts';
import { ConfigError, type Problem } from './problems.ts';
import { readTextFile } from './text-file.ts';

export const MAX_ARTICLES = 2000;
const MAX_PDF_MEGABYTES = 50;
const MAX_PDF_PAGES = 1000;

const MARKDOWN = /\.(md|markdown)$/i;
const HIDDEN = /(^|[\\/])\./;

const READERS: Record<string, (path: string) => Promise<string>> = {
  '.md': readTextFile,
  '.markdown': readTextFile,
  '.txt': readTextFile,
  '.html': readHtmlFile,
  '.htm': readHtmlFile,
  '.pdf': readPdfFile,
};

interface Folder {
  articles: { name: string; text: string }[];
  skipped: Problem[];
}

/** A Markdown file that cannot be read is an error. Any other file may be there by chance, and is skipped. */
export async function readKnowledgeFolder(folder: string): Promise<Folder> {
  const problem = (message: string): Problem => ({ path: ['knowledge'], message });
  const entries = await readdir(folder, { recursive: true }).catch(() => {
    throw new ConfigError([problem(`there is no folder ${folder}`)]);
  });
  const names = entries.filter((name) => !HIDDEN.test(name)).toSorted();
  const markdown = names.filter((name) => MARKDOWN.test(name));
  if (markdown.length > MAX_ARTICLES)
    throw new ConfigError([problem(`holds more than ${MAX_ARTICLES} Markdown files`)]);

  const { articles, skipped }: Folder = { articles: [], skipped: [] };
  const skip = (name: string, why: string): unknown => skipped.push(problem(`${name} is skipped. ${why}`));
  for (const name of new Set([...markdown, ...names])) {
    const path = join(folder, name);
    try {
      if ((await stat(path)).isDirectory()) continue;
      const read = READERS[extname(name).toLowerCase()];
      if (!read) throw new Error('Only Markdown, HTML, PDF and .txt files are read.');
      if (articles.length === MAX_ARTICLES) throw new Error(`There are ${MAX_ARTICLES} articles already.`);
      const text = await read(path);
      if (text.trim()) articles.push({ name, text });
      else skip(name, 'It holds no text.');
    } catch (error) {
      if (MARKDOWN.test(name)) throw error;
      skip(name, messageOf(error));
    }
  }
  return { articles, skipped };
}

// These two load their library on first use, since most processes never need it.

async function readHtmlFile(path: string): Promise<string> {
  const { markdownOfHtml } = await import('./html-article.ts');
  return markdownOfHtml(await readTextFile(path));
}

async function readPdfFile(path: string): Promise<string> {
  if ((await stat(path)).size > MAX_PDF_MEGABYTES * 2 ** 20)
    throw new Error(`It is larger than ${MAX_PDF_MEGABYTES} MB.`);
  const { extractText, getDocumentProxy } = await import('unpdf');
  // Its warnings would go to standard output.
  const pdf = await getDocumentProxy(new Uint8Array(await readFile(path)), { verbosity: 0 });
  try {
    if (pdf.numPages > MAX_PDF_PAGES) throw new Error(`It has more than ${MAX_PDF_PAGES} pages.`);
    return (await extractText(pdf)).text.join('\n\n');
  } finally {
    await pdf.loadingTask.destroy();
  }
}
