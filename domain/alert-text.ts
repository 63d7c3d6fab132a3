import type { Config } from './config.ts';
import { GAVE_UP, NO_ANSWER, REFUSED } from './reasons.ts';

// A tool's, a model's or a helpdesk's error may quote a customer, and an alert channel has other readers than
// the helpdesk. So an alert takes from a failure only phrases that Baton is known to write.

const OWN_PHRASES = new RegExp(
  [
    String.raw`(?:token endpoint )?answered \d{3}\b(?: \((?:${Object.values(REFUSED).join('|')})\))?`,
    String.raw`${NO_ANSWER.timedOut} in \d{1,7} ms`,
    String.raw`${NO_ANSWER.unreachable}(?: \(E[A-Z_]+\))?`,
    NO_ANSWER.unfinished,
    GAVE_UP.stepLimit(String.raw`\d{1,3}`),
    GAVE_UP.emptyMessage,
    GAVE_UP.tooLong,
    GAVE_UP.callAsText,
    `^${GAVE_UP.failedCheck(String.raw`[\w-]+`)}(?=: )`,
    'could not be (?:judged|checked|evaluated)',
    GAVE_UP.couldNotHelp,
  ].join('|'),
);

/** What happened, followed by as much of `failure` as is safe to post: who failed, and one known phrase. */
export function alertText(what: string, failure: string, { tools }: Pick<Config, 'tools'>): string {
  const [head = ''] = failure.split(': ');
  const tool = tools.find(({ id }) => head.split(' ').includes(id))?.id;
  const subject = tool ?? /^The (?:\w+ )?(?:model|helpdesk|endpoint)\b/.exec(head)?.[0];
  const phrase = OWN_PHRASES.exec(failure)?.[0] ?? (tool && 'failed');
  return phrase
    ? `${what}: ${[subject, phrase].filter(Boolean).join(' ')}.`
    : `${what}. The ticket says why.`;
}
