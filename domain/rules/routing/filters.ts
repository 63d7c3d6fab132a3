import type { Filters } from '../../model/config.ts';
import type { Fields } from '../../model/events.ts';
import { normalize } from '../../model/texts.ts';

/** Says which filter the ticket fails, or null when it passes them all. */
export function failingFilter(filters: Filters | undefined, fields: Fields): string | null {
  return (
    notAmong('channel', filters?.channel, fields.channel) ??
    notAmong('language', filters?.language, fields.language, isLanguageWithin) ??
    notAmong('team', filters?.team, fields.team) ??
    notAmong('tags', filters?.tags, fields.tags)
  );
}

/** Says which filters a ticket has passed. */
export function passedFilters(filters: Filters | undefined): string {
  const given = Object.entries(filters ?? {}).flatMap(([name, allowed]: [string, string[] | undefined]) =>
    allowed ? `${name === 'tags' ? 'the tag' : name} ${allowed.join(' or ')}` : [],
  );
  return given.length > 0 ? `The ticket has ${given.join(', and ')}, as it asks.` : 'It takes any message.';
}

export function notAmong(
  name: string,
  allowed: string[] | undefined,
  actual: string[] | string | null,
  matches = (value: string, wanted: string): boolean => value === wanted,
): string | null {
  const values = [actual ?? []].flat();
  if (
    !allowed ||
    values.some((value) => allowed.some((wanted) => matches(normalize(value), normalize(wanted))))
  ) {
    return null;
  }
  return `It needs ${name} ${allowed.join(' or ')}, and the ticket has ${values.join(', ') || 'none'}.`;
}

/** `de-AT` and `de_AT` are within `de`. */
function isLanguageWithin(language: string, wanted: string): boolean {
  return `${language}-`.replaceAll('_', '-').startsWith(`${wanted}-`.replaceAll('_', '-'));
}
