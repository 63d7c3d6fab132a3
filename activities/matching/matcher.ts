import type { Matcher, MatchRequest, Score, Trigger, Verdict } from '../../domain/routing/matcher.ts';
import type { Embedder } from './caching-embedder.ts';
import { causeOf } from './embedding-model.ts';
import { askForRuling, type AskJudge, type Mode } from './judge.ts';
import { measure, prepare } from './measure.ts';

export type { AskJudge };

interface Models {
  embedder: Embedder | null;
  judge: AskJudge | null;
}

export function createMatcher(models: Models): Matcher {
  return {
    pickOne: (request) => pick(models, 'one', request),
    pickEach: (request) => pick(models, 'each', request),
  };
}

/** Embeds the triggers ahead of the first message. Never rejects: `embedder.ready()` tells what is wrong. */
export async function warmUp(embedder: Embedder | null, triggers: Trigger[]): Promise<void> {
  if (embedder && triggers.length > 0) await prepare(embedder, triggers).catch(() => {});
}

async function pick({ embedder, judge }: Models, mode: Mode, request: MatchRequest): Promise<Verdict> {
  const { candidates } = request;
  if (candidates.length === 0) return { scores: [], judgeTokens: null };
  let cause = 'no embedding model is configured';
  let confidences: number[] | null = null;
  let judgeTokens: number | null = null;
  try {
    if (embedder) confidences = (await measure(embedder, mode, request)).map(({ confidence }) => confidence);
  } catch (error) {
    cause = causeOf(error);
  }
  if (!confidences && judge) {
    const ruling = await askForRuling(judge, mode, request);
    judgeTokens = ruling.tokens;
    if (ruling.kind === 'failed') cause = ruling.cause;
    else confidences = candidates.map(({ id }) => ruling.confidences.get(id) ?? 0);
  }
  const best = confidences?.indexOf(Math.max(...confidences));
  const scores = candidates.map(({ id, bar }, index): Score => {
    const confidence = confidences?.[index] ?? null;
    if (confidence === null) return { id, matched: false, confidence, reason: `Not confident: ${cause}.` };
    const matched = confidence >= bar && (mode === 'each' || index === best);
    return { id, matched, confidence, reason: `Confidence ${confidence.toFixed(2)}, with a bar of ${bar}.` };
  });
  return { scores, judgeTokens };
}
