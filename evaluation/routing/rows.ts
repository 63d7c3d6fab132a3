import { CsvError, parse } from 'csv-parse/sync';
import { z } from 'zod';
import { ConfigError } from '../../config/problems.ts';
import { readTextFile } from '../../config/text-file.ts';
import { normalize } from '../../domain/model/texts.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_LINES_ABOVE_HEADER = 20;
const MAX_ROWS = 100_000;
const MAX_LISTED_LABELS = 10;

const cell = z
  .union([z.string().trim(), z.number().transform(String)], 'must be text')
  .nullish()
  .transform((value) => value ?? '');

/** Names that look the same are the same, however their letters were typed. */
const nameCell = cell.transform((value) => value.normalize('NFKC'));

const cells = z.object({
  text: cell,
  agent: nameCell,
  channel: nameCell,
  language: nameCell,
  team: nameCell,
});

/** A labelled text. A cell that is missing is empty. */
export type Row = z.output<typeof cells> & { line: number };

interface NamedCells {
  line: number;
  entries: [name: string, value: unknown][];
}

export interface RowOptions {
  /** Every row may be for nobody, as long as the file says so in an "agent" column. */
  mayNameNobody?: boolean;
}

export async function readRows(file: string, { mayNameNobody }: RowOptions = {}): Promise<Row[]> {
  const text = await readTextFile(file);
  if (!text.trim()) throw new Error(`${file} is empty.`);
  const isJsonl = /\.(jsonl?|ndjson)$/i.test(file) || /^\s*\{/.test(text);
  const found = (isJsonl ? fromJsonl : fromCsv)(file, text.split('\n'));
  if (found.length > MAX_ROWS) throw new Error(`${file} has more than ${MAX_ROWS} rows.`);

  const rows = found.map(({ line, entries }) => {
    const row = cells.safeParse(Object.fromEntries(entries.map(([name, value]) => [normalize(name), value])));
    if (row.error) throw problemAt(file, line, row.error.issues.map(describeIssue).join('; '));
    if (!row.data.text) throw problemAt(file, line, 'has no "text"');
    return { ...row.data, line };
  });
  const hasColumn = found.some(({ entries }) => entries.some(([name]) => normalize(name) === 'agent'));
  if (!(mayNameNobody ? hasColumn : rows.some(({ agent }) => agent)))
    throw new Error(`${file} has no row with an "agent".`);
  return rows;
}

function fromJsonl(file: string, lines: string[]): NamedCells[] {
  return lines.flatMap((text, index) => {
    if (!text.trim()) return [];
    const line = index + 1;
    try {
      return { line, entries: Object.entries(z.looseObject({}).parse(JSON.parse(text))) };
    } catch {
      throw problemAt(file, line, 'is not a JSON object. JSONL has one on each line.');
    }
  });
}

function fromCsv(file: string, lines: string[]): NamedCells[] {
  const { names, delimiter, line: headerLine } = findHeader(file, lines);
  const twice = cells.keyof().options.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (twice) throw problemAt(file, headerLine, `has two columns named "${twice}"`);

  const found: NamedCells[] = [];
  let line = headerLine + 1;
  const take = (values: string[]): void => {
    if (values.slice(names.findLastIndex(Boolean) + 1).some(Boolean))
      throw problemAt(file, line, `has more cells than the header. Put text with "${delimiter}" in quotes.`);
    // A footer would otherwise count as a message that nobody should take.
    if (values.length <= names.indexOf('agent'))
      throw problemAt(
        file,
        line,
        `has no "agent" cell. Delete the line, or add "${delimiter}" for an empty one.`,
      );
    found.push({ line, entries: names.map((name, index) => [name, values[index]]) });
  };
  const on_record = (values: string[]): null => {
    // Files that were joined repeat their header.
    if (values.some(Boolean) && !isHeader(values.map(normalize))) take(values);
    line += values.join('').split('\n').length;
    return null;
  };
  try {
    parse(lines.slice(headerLine).join('\n'), { delimiter, trim: true, relax_column_count: true, on_record });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw problemAt(
      file,
      line,
      'has a stray quote. Put the cell in quotes, and double each quote inside it.',
    );
  }
  return found;
}

/** The header line reveals the delimiter. Any lines above it, such as a title, are skipped. */
function findHeader(file: string, lines: string[]): { names: string[]; delimiter: string; line: number } {
  for (const [index, text] of lines.slice(0, MAX_LINES_ABOVE_HEADER + 1).entries()) {
    for (const delimiter of DELIMITERS) {
      const [values = []] = parse(text, { delimiter, trim: true, skip_records_with_error: true });
      const names = values.map(normalize);
      if (isHeader(names)) return { names, delimiter, line: index + 1 };
    }
  }
  throw new Error(
    `${file} has no header with the columns "text" and "agent". It must be CSV, or JSONL with one object a line.`,
  );
}

function isHeader(names: string[]): boolean {
  return names.includes('text') && names.includes('agent');
}

function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return `"${path.join('.')}" ${message}`;
}

function problemAt(file: string, line: number, message: string): ConfigError {
  return new ConfigError([{ path: [], line, message }], file);
}

/** Replaces each label with the id that it matches. `unknown` is the error for one that matches none. */
export function withIds(file: string, rows: Row[], ids: string[], unknown: string): Row[] {
  const idByLabel = new Map(ids.map((id) => [normalize(id), id]));
  const firstLines = new Map<string, number>();
  for (const { agent, line } of rows)
    if (agent && !idByLabel.has(normalize(agent)) && !firstLines.has(agent)) firstLines.set(agent, line);
  if (firstLines.size > 0) {
    const problems = [...firstLines].slice(0, MAX_LISTED_LABELS).map(([label, line]) => ({
      path: [],
      line,
      message: `"${label}" ${unknown}. Leave "agent" empty where nobody should take the message.`,
    }));
    throw new ConfigError(problems, file);
  }
  return rows.map((row) => ({
    ...row,
    agent: ids.includes(row.agent) ? row.agent : (idByLabel.get(normalize(row.agent)) ?? ''),
  }));
}
