import type { Entry } from '../history.ts';
import { NO_ANSWER } from '../reasons.ts';

const MODEL_FAILURE = new RegExp(
  String.raw`The model(?: [\w-]+)? (?:answered \d{3}|${NO_ANSWER.timedOut}|${NO_ANSWER.unreachable}|gave no ).*`,
);

/** The history tells of a model that was down only in the reason for what followed from it. */
export function modelFailureIn(entry: Entry): string | undefined {
  const reasons = [
    'reason' in entry && entry.reason,
    entry.type === 'consulted' && !entry.outcome.ok && entry.outcome.error,
    ...('candidates' in entry ? entry.candidates.map(({ reason }) => reason) : []),
  ];
  return MODEL_FAILURE.exec(reasons.filter(Boolean).join('\n'))?.[0];
}
