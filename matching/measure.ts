import { setImmediate } from 'node:timers/promises';
import type { MatchRequest } from '../domain/model/routing.ts';
import type { Embedder } from './caching-embedder.ts';
import {
  type Contender,
  contenderOf,
  evidenceNeeded,
  type Scene,
  sceneOf,
  weighEvidence,
} from './evidence.ts';
import { type Profile, profilesOf, spaceOf } from './profiles.ts';
import { readingsOf } from './readings.ts';
import { ALIKE, RELATED, toPhrases } from './similarity.ts';

/** Whether the candidates compete for the message, or each is judged by itself. */
export type Mode = 'one' | 'each';

export interface Measurement {
  confidence: number;
  /** `plausible` is worth a question to the judge, even when the confidence is low. */
  finding: 'excluded' | 'unrelated' | 'plausible';
  /** The trigger's examples, nearest to the message first. */
  examples: string[];
  /** Where reviews had a say, the id of the one that is nearest to the message. */
  nearestReview?: number;
}

/** A lead of this much evidence makes one trigger e times as likely as another. */
const TEMPERATURE = 0.07;
/**
 * A trigger is `plausible` with this much evidence, or when it falls short of what it needs by no more than
 * this.
 */
const PLAUSIBLE_EVIDENCE = 0.08;
const PLAUSIBLE_SHORTFALL = 0.13;
/** Among many sentences, one is more likely to resemble a trigger by chance. */
const SENTENCE_HANDICAP = 0.03;

/** One measurement for each candidate, in order. Rejects when the embedder does. */
export async function measure(embedder: Embedder, mode: Mode, request: MatchRequest): Promise<Measurement[]> {
  const triggers = request.candidates.map(({ trigger }) => trigger);
  const profiles = await profilesOf(embedder, triggers);
  const space = await spaceOf(embedder);
  const readings = await toPhrases(embedder, readingsOf(request.text), 'customer');
  const scenes = readings.map((reading) => sceneOf(space, reading));

  const measurements: Measurement[] = [];
  for (const rivals of mode === 'one' ? [profiles] : profiles.map((profile) => [profile])) {
    measurements.push(...(await measureRivals(scenes, rivals)));
  }
  return measurements;
}

/** Each trigger counts with its best reading. The first scene is that of the whole message. */
async function measureRivals(scenes: Scene[], profiles: Profile[]): Promise<Measurement[]> {
  const byScene: Measurement[][] = [];
  for (const [index, scene] of scenes.entries()) {
    // Other work must go on between the sentences of a long mail, and between many tags.
    await setImmediate();
    byScene.push(compete(scene, profiles, index === 0));
  }
  const best = profiles.map((_, index) => bestOf(byScene.flatMap((row) => row[index] ?? [])));

  const wording = scenes[0]?.reading.wording;
  const verbatim = profiles.map(({ examples }) => examples.some((example) => example.wording === wording));
  const measurements = verbatim.includes(true)
    ? best.map((one, index) => quoted(one, verbatim[index]))
    : best;
  // A message whose sentences mean different triggers is ambiguous.
  const total = measurements.reduce((sum, { confidence }) => sum + confidence, 0);
  return measurements.map((one) => ({ ...one, confidence: one.confidence / Math.max(1, total) }));
}

function bestOf(measurements: Measurement[]): Measurement {
  const best = measurements.reduce((a, b) => (b.confidence > a.confidence ? b : a));
  const findings = measurements.map(({ finding }) => finding);
  if (findings.includes('excluded')) return { ...best, confidence: 0, finding: 'excluded' };
  return findings.includes('plausible') ? { ...best, finding: 'plausible' } : best;
}

/** A message in the very words of an example belongs to the triggers that have that example. */
function quoted(measurement: Measurement, hasExample = false): Measurement {
  return hasExample
    ? { ...measurement, confidence: 1, finding: 'plausible' }
    : { ...measurement, confidence: 0 };
}

/** Shares a confidence of 1 between the triggers and "none of them". */
function compete(scene: Scene, profiles: Profile[], isWhole: boolean): Measurement[] {
  const contenders = profiles.map((profile) => contenderOf(scene, profile));
  const isExcluded = ({ exclusionLead, nearestExclusion }: Contender) =>
    exclusionLead >= 0 && nearestExclusion >= (isWhole ? RELATED : ALIKE);
  const running = contenders.filter((one) => !isExcluded(one) && one.examples.length > 0);
  const evidence = weighEvidence(scene, running);
  const evidenceFor = (one: Contender) =>
    (evidence.get(one) ?? -Infinity) - (isWhole ? 0 : SENTENCE_HANDICAP);
  const surplusOf = (one: Contender) =>
    evidence.has(one) ? evidenceFor(one) - evidenceNeeded(one.profile, running.length) : -Infinity;
  const total = running.reduce((sum, one) => sum + odds(surplusOf(one)), 1);

  return contenders.map((contender) => {
    const plausible =
      evidenceFor(contender) >= PLAUSIBLE_EVIDENCE ||
      surplusOf(contender) >= -PLAUSIBLE_SHORTFALL ||
      sharesTopic(scene, contender);
    return {
      confidence: odds(surplusOf(contender)) / total / (1 + odds(contender.exclusionLead)),
      finding: isExcluded(contender) ? 'excluded' : plausible ? 'plausible' : 'unrelated',
      examples: contender.examples.map(({ phrase }) => phrase.text),
    };
  });
}

function odds(lead: number): number {
  return Math.exp(lead / TEMPERATURE);
}

/**
 * Whether the nearest background text is one that the trigger claims. The background has its requests in
 * German and English, so this works across the two even with a model that knows only one.
 */
function sharesTopic({ background: [nearest] }: Scene, { profile }: Contender): boolean {
  return nearest !== undefined && nearest.closeness >= RELATED && profile.claimed.has(nearest.phrase.text);
}
