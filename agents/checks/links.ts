import { LinkifyIt } from 'linkify-it';

// A model makes up plausible addresses. One may go out only if something that the model was given has it.

/** It finds what a mail program or a chat would make a link of, with or without `https://`. */
const finder = new LinkifyIt({ fuzzyLink: true }).tlds(
  'app cloud dev email help link online page shop site store support tech xyz'.split(' '),
  true,
);

/** An address with a gap at its end, such as `https://shop.example/track/{number}` or `…?number=`. */
const PATTERN =
  /(?<start>https?:\/\/[^\s"{<[]+?)(?:(?<==)(?=["\s]|$)|[{<[]+ ?[\w. -]+[}>\]]|(?<=[/=])[A-Z_]{3,}\b)/g;

const MARKUP = /[*`]|(?<!\S)[_~]+|[_~]+(?=[.,!]?(?:\s|$))/g;

export function linksIn(text: string): string[] {
  return (finder.match(text.replaceAll(MARKUP, ' ')) ?? []).map(({ raw }) => raw);
}

/** The first link in the text that is in none of the sources, and fills no pattern in them with a value from them. */
export function unknownLinkIn(text: string, sources: string[]): string | undefined {
  const has = (part: string, end: string): boolean => {
    const escaped = part.replaceAll(
      /[^\w]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    const whole = new RegExp(String.raw`(?:(?<![\w.-])|(?<=www\.|\\n))${escaped}(?!${end})`, 'i');
    return sources.some((source) => whole.test(source));
  };
  const fillsPattern = (address: string): boolean =>
    sources
      .flatMap((source) => [...source.matchAll(PATTERN)].map(({ groups }) => bare(groups?.['start'] ?? '')))
      .some((start) => {
        const value = address.startsWith(start) ? address.slice(start.length).replace(/^\//, '') : '';
        return /\d/.test(value) && has(value, String.raw`[\w-]`);
      });
  return linksIn(text).find((link) => {
    const address = bare(link);
    // A site's front page is known from any of its pages. A page is not known from a longer address.
    const goesOn = address.includes('/') ? String.raw`[./]?[\w%=-]` : String.raw`\.?[\w-]`;
    return !has(address, goesOn) && !fillsPattern(address);
  });
}

function bare(link: string): string {
  return link.replace(/^(?:https?:\/\/|mailto:)?(?:www\.)?/i, '').replace(/\/?(?:#(?![/!]).*)?$/, '');
}
