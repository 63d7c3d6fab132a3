import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { passagesOf } from '../../../agents/knowledge/passages.ts';
import { markdownOfHtml } from '../../../config/knowledge/html-article.ts';
import { MAX_ARTICLES, readKnowledgeFolder } from '../../../config/knowledge/folder.ts';
import { loadConfigFile } from '../../../config/load.ts';
import { pdfOf } from '../../support/pdf.js';

const scratch = mkdtempSync(join(tmpdir(), 'baton-knowledge-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function folderOf(files) {
  const folder = mkdtempSync(join(scratch, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const LATIN_1 = Buffer.from('Rückgabe', 'latin1');

describe('the knowledge folder', () => {
  test('gives Markdown, text and HTML, however they were saved, and names what it skips', async () => {
    const folder = folderOf({
      'baton.yaml': 'voice: Brief.\nknowledge: ./help',
      'help/rooms/Pets.MD': '\uFEFFCosts ${PRICE}',
      'help/HOURS.TXT': '\uFEFFFrom 9\r\nto 5',
      'help/Pool.HTM': '\uFEFF<!DOCTYPE html>\r\n<H1>Pool</H1>\r\n<P>Heated\r\nall year</P>',
      'help/.draft.md': 'Hidden',
      'help/empty.md': '',
      'help/logo.png': 'PNG',
    });
    const config = await loadConfigFile(join(folder, 'baton.yaml'), {});
    expect(config.parsed.knowledge).toEqual([
      { name: 'rooms/Pets.MD', text: 'Costs ${PRICE}' },
      { name: 'HOURS.TXT', text: 'From 9\nto 5' },
      { name: 'Pool.HTM', text: '# Pool\n\nHeated all year' },
    ]);
    expect(config.skipped.map(({ message }) => message)).toEqual([
      'empty.md is skipped. It is empty.',
      'logo.png is skipped. Only Markdown, HTML, PDF and .txt files are read.',
    ]);
  });

  test('gives the pages of a PDF, and is refused for a scan and a broken file', () => {
    // The library imports an ES module at run time, which Jest cannot.
    const script = `import(process.argv[1]).then((it) => it.readKnowledgeFolder(process.argv[2])).catch(String).then(JSON.stringify).then(console.log)`;
    const read = (files) =>
      JSON.parse(
        execFileSync(process.execPath, [
          '-e',
          script,
          resolve('dist/config/knowledge/folder.js'),
          folderOf(files),
        ]),
      );
    expect(read({ 'Terms.PDF': pdfOf('Rückgabe in 30 Tagen', 'Page two') }).articles).toEqual([
      { name: 'Terms.PDF', text: 'Rückgabe in 30 Tagen\n\nPage two' },
    ]);
    expect(read({ 'broken.pdf': 'Not found', 'scan.pdf': pdfOf('') })).toMatch(
      /broken.pdf cannot be read. Invalid PDF structure.*scan.pdf cannot be read. It holds no text/s,
    );
  });

  test.each([
    ['a.md', LATIN_1, 'is not UTF-8'],
    ['a.txt', LATIN_1, 'is not UTF-8'],
    ['a.html', '<title>App</title><script>render()</script>', 'It holds no text.'],
    ['a.docx', 'PK', 'Only Markdown, HTML, PDF and .txt files are read.'],
  ])('is refused for an %s that cannot be read', async (name, content, cause) => {
    await expect(readKnowledgeFolder(folderOf({ [name]: content }))).rejects.toThrow(
      new RegExp(`${name} cannot be read.*${cause}`),
    );
  });

  test('follows a link to a folder, but not in a circle', async () => {
    const [folder, shared] = [folderOf({}), folderOf({ 'a.md': 'Text' })];
    symlinkSync(shared, join(folder, 'shared'));
    symlinkSync(folder, join(shared, 'back'));
    expect(await readKnowledgeFolder(folder)).toEqual({
      articles: [{ name: 'shared/a.md', text: 'Text' }],
      skipped: [],
    });
  });

  test('is refused past the limit, whatever the types of its articles', async () => {
    const markdown = Array.from({ length: MAX_ARTICLES }, (_, index) => [`b${index}.md`, 'Text']);
    const folder = folderOf({ 'logo.png': 'PNG', ...Object.fromEntries(markdown) });
    expect((await readKnowledgeFolder(folder)).articles).toHaveLength(MAX_ARTICLES);
    writeFileSync(join(folder, 'a.txt'), 'Text');
    await expect(readKnowledgeFolder(folder)).rejects.toThrow('holds 2001 articles, and the limit is 2000');
  });
});

describe('HTML', () => {
  test.each([
    [
      '<body><p>Menu</p><main><header><h1>Fees</h1></header><nav>Up</nav>None</main></body>',
      '# Fees\n\nNone',
    ],
    [
      '<title>Fees &amp;\n more</title><style>p{}</style><p>a &lt;b&gt; &euro;</p><footer>Legal</footer>',
      '# Fees & more\n\na <b> €',
    ],
    ['<main hidden></main><main><p>Fees</p></main><main><p>None</p></main>', 'Fees\n\nNone'],
    ['<h2><button>Can I pay later?</button></h2><p>Yes</p>', '## Can I pay later?\n\nYes'],
    ['<a href="../fees#card">Fees</a><img src="a.png">', '[Fees](https://help.example/fees#card)'],
  ])('%s becomes Markdown', (html, markdown) => {
    expect(markdownOfHtml(html, 'https://help.example/en/1')).toBe(markdown);
  });

  test('with too many tags is refused', () => {
    expect(() => markdownOfHtml('<b>'.repeat(50_001))).toThrow('more than 50,000 HTML tags');
  });
});

test.each([
  ['---\r\ntitle: Fees\r\nurl: "https://help.example/1?a=b"\r\n---\r\nNone', 'https://help.example/1?a=b'],
  ['--- \nurl: https://help.example/1 \n--- \nNone', 'https://help.example/1'],
  ['---\nurl: /fees\n---\nNone', 'fees.md'],
])('the source of %j is %s', (text, source) => {
  expect(passagesOf({ name: 'fees.md', text })).toEqual([{ source, text: 'None' }]);
});

test('text between two rules is no front matter', () => {
  const [{ text }] = passagesOf({ name: 'fees.md', text: '---\nReturns are free.\n---\nNone' });
  expect(text).toContain('Returns are free.');
});
