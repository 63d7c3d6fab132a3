import type { Config } from './config.ts';

// A tool's, a model's or a helpdesk's error may quote a customer, and an alert channel has other readers than
// the helpdesk. So an alert takes from a failure only phrases that Baton is known to write.

const OWN_PHRASES = new RegExp(
  [
    String.raw`(?:token endpoint )?answered \d{3}\b`,
    String.raw`did not answer in \d{1,7} ms`,
    String.raw`could not be reached(?: \(E[A-Z_]+\))?`,
    'did not finish',
    String.raw`it used all \d{1,3} model calls`,
    'the token budget is used up',
    String.raw`this customer had \d{1,5} automatic replies in an hour`,
    String.raw`the same message came back after each of \d replies`,
    'its message was empty',
    'it wrote a function call as text',
    String.raw`^its text failed the check [\w-]+(?=: )`,
    'could not be (?:judged|checked|evaluated)',
    'It could not help',
  ].join('|'),
);

export function alertText(what: string, failure: string, { tools }: Pick<Config, 'tools'>): string {
  const [head = ''] = failure.split(': ');
  const tool = tools.find(({ id }) => head.split(' ').includes(id))?.id;
  const subject = tool ?? /^The (?:\w+ )?(?:model|helpdesk|endpoint)\b/.exec(head)?.[0];
  const phrase = OWN_PHRASES.exec(failure)?.[0] ?? (tool && 'failed');
  return phrase
    ? `${what}: ${[subject, phrase].filter(Boolean).join(' ')}.`
    : `${what}. The ticket says why.`;
}
