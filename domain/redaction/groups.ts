// People write a long number in groups, and mail programs add markup and line breaks of their own.

const MAX_GAP_PIECES = 100;
const MAX_TAG_CHARACTERS = 2000;

/** `>` begins a quoted line, and `\` ends one in Markdown. */
const SEPARATOR = String.raw`[\s.,·_/\\>\u00ad\u200b-\u200f\u2010-\u2015\u2060\u2212\uff0d-]`;
const ENTITY = String.raw`&#?\w{1,8};`;
const TAG = `<[a-z/!][^<>]{0,${MAX_TAG_CHARACTERS}}>`;
/** It also matches nothing, so it never backtracks. */
const GAP = new RegExp(`(?:${SEPARATOR}|${ENTITY}|${TAG}){0,${MAX_GAP_PIECES}}`, 'iy');

export interface Group {
  at: number;
  characters: string;
  /** What stands between it and the group before. */
  gap: string;
}

/** The groups that follow each other from this place on. `shape` is sticky, and limits a group's length. */
export function* groupsFrom(text: string, start: number, shape: RegExp): Generator<Group> {
  for (let at = start, gap = ''; ;) {
    const characters = matchAt(text, at, shape);
    if (!characters) return;
    yield { at, characters, gap };
    gap = matchAt(text, at + characters.length, GAP);
    at += characters.length + gap.length;
  }
}

/** What a sticky pattern matches at this place, or else the empty text. */
export function matchAt(text: string, at: number, pattern: RegExp): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

/** Where each of their characters is in the text. */
export function placesOf(groups: Group[]): number[] {
  const places: number[] = [];
  for (const { at, characters } of groups)
    for (let offset = 0; offset < characters.length; offset++) places.push(at + offset);
  return places;
}
