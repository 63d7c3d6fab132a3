import type { MatchRequest, Trigger } from '../../domain/routing/matcher.ts';
import type { Embedder } from './caching-embedder.ts';
import type { Mode } from './judge.ts';
import { dot } from './vectors.ts';

export interface Measurement {
  confidence: number;
  excluded: boolean;
}

function wanted({ description, examples }: Trigger): string[] {
  return description ? [description, ...examples] : examples;
}

export async function prepare(embedder: Embedder, triggers: Trigger[]): Promise<void> {
  await embedder.embed(triggers.flatMap((trigger) => [...wanted(trigger), ...trigger.exclusions]));
}

export async function measure(
  embedder: Embedder,
  _mode: Mode,
  request: MatchRequest,
): Promise<Measurement[]> {
  const [message = new Float32Array()] = await embedder.embed([request.text]);
  const nearest = async (texts: string[]) =>
    Math.max(0, ...(await embedder.embed(texts)).map((vector) => dot(vector, message)));
  return Promise.all(
    request.candidates.map(async ({ trigger }) => {
      const similarity = await nearest(wanted(trigger));
      const excluded = (await nearest(trigger.exclusions)) > similarity;
      return { confidence: excluded ? 0 : Math.min(1, similarity * 1.1), excluded };
    }),
  );
}
