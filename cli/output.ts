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
