import type { Outcome } from '../model/causes.ts';
import type { Entry } from '../model/history.ts';
import { type Json, type JsonObject, sameJson } from '../model/json.ts';

type Answer = { returns: Json } | { fails: number; reason: string };

/** For each tool, its recorded answers as a scenario's mocks. */
export type Answers = Record<string, (Answer & { with: JsonObject; once?: true })[]>;

interface Call {
  tool: string;
  args: JsonObject;
  answer: Answer;
}

/**
 * The first answer to each call, and for each step the answers that differ from the last one to the same
 * call.
 */
export function answersIn(steps: Entry[][]): { first: Answers; changes: Answers[] } {
  const first: Answers = {};
  const earlier: Call[] = [];
  const changes = steps.map((entries) => {
    const calls = entries.flatMap(callIn);
    const changed: Answers = {};
    for (const call of calls) {
      const isSame = ({ tool, args }: Call): boolean => tool === call.tool && sameJson(args, call.args);
      const same = calls.filter(isSame);
      if (call !== same[0]) continue;
      const before = earlier.findLast(isSame);
      if (!before) add(first, call);
      if (same.some(({ answer }) => !sameJson(answer, (before ?? call).answer)))
        for (const each of same) add(changed, each, each !== same.at(-1));
    }
    earlier.push(...calls);
    return changed;
  });
  return { first, changes };
}

/** A mock also matches a call that has more arguments, so the mocks with the most arguments come first. */
function add(answers: Answers, { tool, args, answer }: Call, once = false): void {
  const mocks = [...(answers[tool] ?? []), { with: args, ...answer, ...(once && { once }) }];
  answers[tool] = mocks.toSorted((a, b) => Object.keys(b.with).length - Object.keys(a.with).length);
}

function callIn(entry: Entry): Call[] {
  if (entry.type !== 'tool.called' && entry.type !== 'tool.previewed') return [];
  return [{ tool: entry.tool, args: entry.args, answer: answerFor(entry.outcome) }];
}

/**
 * If the error has no HTTP status, the mock gets one that Baton treats the same way: 504 when the tool may
 * have acted, 408 when it did not answer, and 400 when it refused.
 */
function answerFor(outcome: Outcome): Answer {
  if (outcome.ok) return { returns: outcome.value };
  const { error, fault, unknown } = outcome;
  // The mock gives what the tool said, and Baton puts its own words in front again.
  if (fault?.status && fault.status >= 400)
    return { fails: fault.status, reason: error.split(fault.summary).at(-1)?.trim() ?? '' };
  return { fails: unknown ? 504 : fault && !fault.isLasting ? 408 : 400, reason: error };
}
