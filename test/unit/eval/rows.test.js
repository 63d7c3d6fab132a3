import { readRows } from '../../../evaluation/routing/rows.ts';
import { useScratch } from './scratch.js';

const write = useScratch();
const read = async (content, name = 'messages.csv') => readRows(await write(name, content));

const CSV = 'text,agent\n"Hi, the ""Oslo""\nis late",tracking\nZurück damit,rückgabe\n10001,\n';
const JSONL = `{"text":"Hi, the \\"Oslo\\"\\nis late","agent":"tracking"}
{"Text":"Zurück damit","Agent":"rückgabe","id":7}

{"text":10001,"agent":null}`;
const separatedBy = (separator) => CSV.replaceAll(/,(?! )/g, separator);

test.each([
  ['plain CSV', CSV],
  ['a byte order mark and CRLF', `\uFEFF${CSV.replaceAll('\n', '\r\n')}`],
  ['semicolons', separatedBy(';')],
  ['tabs', separatedBy('\t')],
  ['a title and a separator hint', `sep=;\nExport of "March\n\n${separatedBy(';')}`],
  ['a header in capitals, with spaces', CSV.replace('text,agent', 'TEXT , Agent ')],
  ['empty rows and a repeated header', CSV.replace('10001', ',\n  \ntext,agent\n10001')],
  ['a label whose accent is a character of its own', CSV.replace('rückgabe', 'ru\u0308ckgabe')],
  ['JSONL', JSONL],
])('%s gives the same rows', async (_, content) => {
  expect(await read(content)).toMatchObject([
    { text: 'Hi, the "Oslo"\nis late', agent: 'tracking' },
    { text: 'Zurück damit', agent: 'rückgabe' },
    { text: '10001', agent: '' },
  ]);
});

test('a row knows the line on which it starts', async () => {
  expect((await read(`Title\n\n${CSV}`)).map(({ line }) => line)).toEqual([4, 6, 7]);
  expect((await read(JSONL)).map(({ line }) => line)).toEqual([1, 2, 4]);
});

test.each(
  [
    ['nothing', ' \n', /is empty/],
    ['no labels', 'text,agent\nHi,\n', /no row with an "agent"/],
    ['other column names', 'message,intent\nHi,a\n', /no header with the columns "text" and "agent"/],
    ['a column twice', 'text,agent,Agent\nHi,a,b\n', /:1: has two columns named "agent"/],
    ['a separator outside quotes', `${CSV}Hi, you,tracking\n`, /:6: has more cells than the header/],
    ['a quote left open', `${CSV}"Hi,tracking\nBye,\n`, /:6: has a stray quote/],
    ['a footer', `${CSV}3 rows exported\n`, /:6: has no "agent" cell/],
    ['a label without a text', `${CSV},tracking\n`, /:6: has no "text"/],
    ['a NUL', `${CSV}Hi\0,\n`, /NUL character/],
    ['Latin-1', Buffer.from(CSV, 'latin1'), /not UTF-8/],
    ['a list of labels', '{"text":"Hi","agent":["a"]}', /:1: "agent" must be text/],
    ['a JSON array', '[\n{"text":"Hi","agent":"a"}\n]', /:1: is not a JSON object/, 'messages.JSON'],
  ].map(([what, content, message, name]) => ({ what, content, message, name })),
)('a file with $what is refused, with the cause', async ({ content, message, name }) => {
  await expect(read(content, name)).rejects.toThrow(message);
});
