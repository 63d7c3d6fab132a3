export const code = (text) => `\`${text}\``;

export const paragraphs = (...parts) => parts.flat().filter(Boolean).join('\n\n');

export const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

export function table(headings, rows) {
  if (rows.length === 0) return '';
  return [headings, headings.map(() => '-'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

/** The description of `subject`, as a sentence. */
export function sentence(description, subject) {
  if (!description) throw new Error(`${subject} has no description.`);
  return description.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.');
}
