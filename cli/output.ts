import type { Usage } from '../domain/model/usage.ts';
import { showCost } from '../domain/wording/words.ts';

/** Control characters and direction overrides, with which a customer could redraw a teammate's terminal. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

export function printable(text: string): string {
  return text.replaceAll(UNPRINTABLE, '');
}

/** Lines after the first are indented, so that a customer's text cannot pass for Baton's own output. */
export function printLine(text: string, indent = '    '): void {
  console.log(printable(text).replaceAll('\n', `\n${indent}`));
}

export function printJson(value: unknown): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  console.log(JSON.stringify(value, null, 2).replaceAll(UNPRINTABLE, escape));
}

/** On standard error, which keeps it out of a pipe. */
export function printProgress(line: string): void {
  console.error(printable(line));
}

/** The first `textColumns` are aligned left, and the others right. */
export function tableOf(rows: string[][], textColumns: number): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  const padded = (cell: string, column: number): string =>
    cell[column < textColumns ? 'padEnd' : 'padStart'](widths[column] ?? 0);
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}

export function describeUsage({ cost, inputTokens, outputTokens }: Usage): string {
  return `${showCost(cost)} (${inputTokens + outputTokens} tokens)`;
}
