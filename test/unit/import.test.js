import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { passagesOf } from '../../agents/knowledge/passages.ts';
import { importSite } from '../../config/knowledge/import.ts';
import { readKnowledgeFolder } from '../../config/knowledge/folder.ts';
import { runCli } from '../support/processes.js';
import { startStandIn } from '../support/stand-in.js';

let [site, out, pages] = [];
const asked = [];
const server = createServer(({ url }, response) => {
  asked.push(url);
  if (pages[url] === 'hangs up') return void response.destroy();
  const { status = 200, type = 'text/html', location, body } = pages[url] ?? { status: 404 };
  response.writeHead(status, { 'content-type': type, ...(location && { location }) }).end(body);
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site = `http://127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close().closeAllConnections());
beforeEach(() => void (out = mkdtempSync(join(tmpdir(), 'baton-import-'))));
afterEach(() => rmSync(out, { recursive: true }));

const locations = (tag, paths) =>
  paths
    .map((path) => `<${tag}><loc>\n${new URL(path, site).href.replaceAll('&', '&amp;')} </loc></${tag}>`)
    .join('');
const sitemap = (...paths) => ({
  type: 'text/xml',
  body: `\uFEFF<?xml version="1.0"?><urlset>${locations('url', paths)}</urlset>`,
});
const index = (...paths) => ({
  type: 'text/xml',
  body: `<sitemapindex>${locations('sitemap', paths)}</sitemapindex>`,
});
const page = (text) => ({ body: `<title>Help</title><nav>Menu</nav><main>${text}</main>` });
const run = (path, only) => importSite(new URL(path, site), { out, only }, () => {});

test('the command saves pages that are found under their address, and saves over them the next time', async () => {
  pages = { '/sitemap.xml': sitemap('/fees?a=1&b=2', '/gone'), '/fees?a=1&b=2': page('Old') };
  await run('/sitemap.xml');
  pages['/fees?a=1&b=2'] = page('See <a href="/cards">cards</a>');
  const { code, stdout } = await runCli(['import', `${site}/sitemap.xml`, '--out', out]);
  expect(stdout).toContain(`Skipped ${site}/gone: It answered 404.\n1 saved in ${out}, 1 skipped.`);
  expect(code).toBe(0);
  expect((await readKnowledgeFolder(out)).articles.flatMap(passagesOf)).toEqual([
    { source: `${site}/fees?a=1&b=2`, text: `Help\nSee [cards](${site}/cards)` },
  ]);
});

test('the command fails when it saves nothing', async () => {
  pages = { '/sitemap.xml': page('Sign in') };
  expect(await runCli(['import', site, '--out', out])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('It is not an XML sitemap.'),
    stderr: `No page of ${site} was saved.\n`,
  });
});

test("a help centre's address gives the pages under it, by robots.txt, an index and a packed sitemap", async () => {
  pages = {
    '/robots.txt': { type: 'text/plain', body: `User-agent: *\r\nSITEMAP: ${site}/all.xml\r\n` },
    '/all.xml': index('/all.xml', '/help.xml.gz'),
    '/help.xml.gz': {
      type: 'application/gzip',
      body: gzipSync(sitemap('/help/en/a', '/help/de/a', '/helpers/en/').body),
    },
    '/help/en/a': page('A'),
  };
  expect(await run('/help', '/en/')).toMatchObject({ saved: [{ url: `${site}/help/en/a` }], skipped: [] });
});

test('each page gets one file of its own, in its own character set', async () => {
  pages = {
    '/sitemap.xml': sitemap('/a', '/A', '/moved', '/..%2F..%2Fb'),
    '/a': { type: 'text/html; charset=ISO-8859-1', body: Buffer.from('Rückgabe', 'latin1') },
    '/A': page('Upper'),
    '/moved': { status: 301, location: '/a' },
    '/..%2F..%2Fb': page('Dots'),
  };
  const { saved } = await run('/sitemap.xml');
  expect(saved).toHaveLength(3);
  expect(readdirSync(out)).toHaveLength(3);
  expect(readFileSync(saved[0].file, 'utf8')).toBe(`---\nurl: ${site}/a\n---\n\nRückgabe\n`);
});

test.each([
  [{ type: 'application/pdf' }, 'It is application/pdf, not HTML.'],
  [{ status: 302, location: '/a' }, 'It redirects more than 5 times.'],
  [page('<script>render()</script>'), 'It holds no text. Scripts are not run.'],
  [page('x'.repeat(10 * 2 ** 20)), 'It is larger than 10 MB.'],
])('a page is skipped and named (%#)', async (answer, reason) => {
  pages = { '/sitemap.xml': sitemap('/a'), '/a': answer };
  expect(await run('/sitemap.xml')).toMatchObject({ saved: [], skipped: [{ url: `${site}/a`, reason }] });
});

test('another site is asked nothing', async () => {
  const other = await startStandIn();
  pages = {
    '/sitemap.xml': index(`${other.url}/sitemap.xml`, '/own.xml'),
    '/own.xml': sitemap(`${other.url}/a`, '/away'),
    '/away': { status: 302, location: other.url },
  };
  const { skipped } = await run('/sitemap.xml').finally(other.close);
  expect(skipped.map(({ reason }) => reason)).toEqual(
    Array(3).fill(`It leads to another site, ${other.url}.`),
  );
  expect(other.requests).toEqual([]);
});

test.each([
  [sitemap, 2001, 'There are 2001 pages, and the limit is 2000.'],
  [index, 51, 'There are more than 50 sitemaps.'],
])('too long a list is refused (%#)', async (list, length, message) => {
  pages = { '/sitemap.xml': list(...Array.from({ length }, (_, at) => `/${at}`)) };
  await expect(run('/sitemap.xml')).rejects.toThrow(message);
});

describe('robots.txt', () => {
  const rules = (body) => ({ type: 'text/plain', body });
  const paths = (list) => list.map(({ url }) => new URL(url).pathname);
  beforeEach(() => {
    asked.length = 0;
    pages = { '/sitemap.xml': sitemap('/a', '/b'), '/a': page('A'), '/b': page('B') };
  });

  test.each([
    [rules('User-agent: *\nDisallow: /b'), ['/a']],
    [rules('\uFEFFUser-agent: *\r\nDisallow: /*b$'), ['/a']],
    [rules(Buffer.from('# Für alle\nUser-agent: *\nDisallow: /b', 'latin1')), ['/a']],
    [rules('User-agent: *\nDisallow: /\n\nUser-agent: baton\nDisallow: /a'), ['/b']],
    [rules('User-agent: Other\nDisallow: /'), ['/a', '/b']],
    [{ status: 403, body: 'User-agent: *\nDisallow: /' }, ['/a', '/b']],
  ])('decides which pages are asked for (%#)', async (robots, allowed) => {
    pages['/robots.txt'] = robots;
    expect(paths((await run('/sitemap.xml')).saved)).toEqual(allowed);
    expect(asked).toEqual(['/robots.txt', '/sitemap.xml', ...allowed]);
  });

  test.each([
    [{ status: 503 }, 'It answered 503.'],
    ['hangs up', 'It cannot be reached'],
    [{ status: 302, location: '/robots.txt' }, 'It redirects more than 5 times.'],
  ])('forbids everything while it cannot be read (%#)', async (robots, cause) => {
    pages['/robots.txt'] = robots;
    await expect(run('/sitemap.xml')).rejects.toThrow(`${site}/robots.txt cannot be read. ${cause}`);
    expect(new Set(asked)).toEqual(new Set(['/robots.txt']));
  });

  test('is followed to another host, and holds for where a page redirects', async () => {
    const other = createServer((_, response) => response.end('User-agent: *\nDisallow: /private'));
    await once(other.listen(0, '127.0.0.1'), 'listening');
    pages['/robots.txt'] = { status: 301, location: `http://127.0.0.1:${other.address().port}/rules` };
    pages['/b'] = { status: 302, location: '/private' };
    const { skipped } = await run('/').finally(() => other.close().closeAllConnections());
    expect(skipped).toEqual([{ url: `${site}/b`, reason: 'Line 2 of robots.txt forbids it to Baton.' }]);
    expect(asked).not.toContain('/private');
  });
});

describe('importing again', () => {
  const texts = () =>
    readdirSync(out)
      .map((name) => readFileSync(join(out, name), 'utf8').trim().split('\n').at(-1))
      .toSorted((a, b) => a.localeCompare(b));
  let saved;
  beforeEach(async () => {
    pages = { '/sitemap.xml': sitemap('/en/a', '/de/b'), '/en/a': page('A'), '/de/b': page('B') };
    ({ saved } = await run('/'));
  });

  test.each([
    ['a 404', { '/sitemap.xml': () => sitemap('/en/a'), '/de/b': { status: 404 } }],
    ['a 410 that is still listed', { '/de/b': { status: 410 } }],
    ['a lasting redirect', { '/de/b': { status: 301, location: '/en/a' } }],
  ])('removes the file of a page after %s', async (_, changes) => {
    change(changes);
    expect(await run('/')).toMatchObject({ removed: [saved[1]], kept: [] });
    expect(texts()).toEqual(['A']);
  });

  test.each([
    ['a failure', { '/de/b': { status: 503 } }],
    ['no answer', { '/de/b': 'hangs up' }],
    ['a passing redirect', { '/de/b': { status: 302, location: '/en/a' } }],
    ['a sitemap that leaves it out', { '/sitemap.xml': () => sitemap('/en/a') }],
    ['a rule in robots.txt', { '/robots.txt': { body: 'User-agent: *\nDisallow: /de' } }],
    ['a 404 for every page', { '/en/a': { status: 404 }, '/de/b': { status: 404 } }],
    [
      'a sitemap that fails',
      {
        '/sitemap.xml': () => index('/en.xml', '/de.xml'),
        '/en.xml': () => sitemap('/en/a'),
        '/de.xml': { status: 500 },
        '/de/b': { status: 404 },
      },
    ],
  ])('keeps it after %s', async (_, changes) => {
    change(changes);
    expect(await run('/')).toMatchObject({ removed: [] });
    expect(texts()).toEqual(['A', 'B']);
  });

  test('leaves pages alone that were not asked for', async () => {
    delete pages['/de/b'];
    await run('/en');
    await run('/', '/en/');
    expect(texts()).toEqual(['A', 'B']);
  });

  test("leaves the user's own files, and those of another site", async () => {
    writeFileSync(join(out, 'mine.md'), `---\nurl: ${site}/de/b\n---\n\nMine`);
    writeFileSync(join(out, `copy-${basename(saved[1].file)}`), readFileSync(saved[1].file));
    const other = createServer((request, response) => server.emit('request', request, response));
    await once(other.listen(0, '127.0.0.1'), 'listening');
    const elsewhere = `http://127.0.0.1:${other.address().port}`;
    change({ '/other.xml': () => sitemap(`${elsewhere}/c`), '/c': page('C') });
    await importSite(new URL(`${elsewhere}/other.xml`), { out }, () => {});
    other.close().closeAllConnections();

    delete pages['/de/b'];
    const { stdout } = await runCli(['import', site, '--out', out]);
    expect(stdout).toContain(`Removed ${saved[1].file}: ${site}/de/b has gone.`);
    expect(texts()).toEqual(['A', 'B', 'C', 'Mine']);
  });

  /** A sitemap is given as a function, since it needs the server's port. */
  function change(changes) {
    for (const [path, answer] of Object.entries(changes))
      pages[path] = typeof answer === 'function' ? answer() : answer;
  }
});
