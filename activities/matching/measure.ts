import type { MatchRequest } from '../../domain/routing/matcher.ts';
import type { Embedder } from './caching-embedder.ts';
import { profilesOf, RELATED, spaceOf, type Profile } from './profiles.ts';
import { explain, MAX_NEIGHBOURS } from './ridge.ts';
import { toPhrases, type Phrase, type Similarity } from './similarity.ts';

/** Whether the candidates compete for the message, or each is judged by itself. */
export type Mode = 'one' | 'each';

export interface Measurement {
  confidence: number;
  /** `plausible` is worth a question to the judge, even when the confidence is low. */
  finding: 'excluded' | 'unrelated' | 'plausible';
  /** The trigger's examples, nearest to the message first. */
  examples: string[];
}

/** A lead of this much evidence makes one reading e times as likely as another. */
const TEMPERATURE = 0.1;
const PLAUSIBLE_EVIDENCE = 0.12;

/** The more examples a trigger has, the nearer to one of them a message that means it will be. */
function evidenceNeeded(exampleCount: number): number {
  return 0.16 + (0.6 * exampleCount) / (exampleCount + 10);
}

interface Neighbour {
  phrase: Phrase;
  closeness: number;
}

/** One message, and how close it is to the background. Lists of neighbours are nearest first. */
interface Scene {
  message: Phrase;
  similarity: Similarity;
  background: Neighbour[];
}

/** How close the message is to one trigger. */
interface Contender {
  profile: Profile;
  examples: Neighbour[];
  nearestExample: number;
  nearestExclusion: number;
  excluded: boolean;
  verbatim: boolean;
}

/** One measurement for each candidate, in order. Rejects when the embedder does. */
export async function measure(embedder: Embedder, mode: Mode, request: MatchRequest): Promise<Measurement[]> {
  const triggers = request.candidates.map(({ trigger }) => trigger);
  const profiles = await profilesOf(embedder, triggers);
  const { similarity, background } = await spaceOf(embedder);
  const [message] = await toPhrases(embedder, [request.text]);
  if (!message) throw new Error('the model gave no vector');

  const near = (phrases: Phrase[]) =>
    phrases.map((phrase) => ({ phrase, closeness: similarity(message, phrase) })).toSorted(nearestFirst);
  const scene = { message, similarity, background: near(background) };
  const contenders = profiles.map((profile): Contender => {
    const examples = near(profile.examples);
    const nearestExample = examples[0]?.closeness ?? 0;
    const nearestExclusion = near(profile.exclusions)[0]?.closeness ?? -Infinity;
    const verbatim = profile.examples.some(({ wording }) => wording === message.wording);
    const excluded = !verbatim && nearestExclusion >= Math.max(RELATED, nearestExample);
    return { profile, examples, nearestExample, nearestExclusion, excluded, verbatim };
  });
  return mode === 'one' ? compete(scene, contenders) : contenders.flatMap((one) => compete(scene, [one]));
}

/** Shares a confidence of 1 between the contenders and "none of them". */
function compete(scene: Scene, contenders: Contender[]): Measurement[] {
  const verbatim = contenders.filter((contender) => contender.verbatim);
  const running = contenders.filter(({ excluded, examples }) => !excluded && examples.length > 0);
  const evidence = weighEvidence(scene, running);
  const evidenceFor = (contender: Contender) => evidence.get(contender) ?? -Infinity;
  const odds = (amount: number) => Math.exp(amount / TEMPERATURE);

  const [leader] = running.toSorted((a, b) => evidenceFor(b) - evidenceFor(a));
  const none = odds(evidenceNeeded(leader?.examples.length ?? 0));
  const total = running.reduce((sum, contender) => sum + odds(evidenceFor(contender)), none);

  return contenders.map((contender) => {
    const notExcluded = 1 / (1 + odds(2 * (contender.nearestExclusion - contender.nearestExample)));
    const plausible =
      contender.verbatim || evidenceFor(contender) >= PLAUSIBLE_EVIDENCE || sharesTopic(scene, contender);
    return {
      confidence:
        verbatim.length > 0
          ? Number(contender.verbatim) / verbatim.length
          : (notExcluded * odds(evidenceFor(contender))) / total,
      finding: contender.excluded ? 'excluded' : plausible ? 'plausible' : 'unrelated',
      examples: contender.examples.map(({ phrase }) => phrase.text),
    };
  });
}

/**
 * Evidence is the mean of three views: the nearest example, the centre of the examples, and the lead over
 * the best rival in explaining the message. A background text that is nearer still takes some away.
 */
function weighEvidence(scene: Scene, contenders: Contender[]): Map<Contender, number> {
  const background = scene.background.filter(
    ({ phrase }) => !contenders.some(({ profile }) => profile.claimed.has(phrase.text)),
  );
  const shares = explainedShares(scene, contenders, background);
  const [first = 0, second = 0] = shares.toSorted((a, b) => b - a);

  return new Map(
    contenders.map((contender, index) => {
      const { profile, examples, nearestExample } = contender;
      const share = shares[index] ?? 0;
      const lead = share - Math.max(0, share === first ? second : first);
      const centre = examples.reduce((sum, { closeness }) => sum + closeness, 0) / profile.length;
      const distraction = Math.max(0, (background[0]?.closeness ?? 0) - nearestExample);
      return [contender, (nearestExample + centre + lead) / 3 - distraction];
    }),
  );
}

/** How much of the message each contender's examples explain. */
function explainedShares(scene: Scene, contenders: Contender[], background: Neighbour[]): number[] {
  // Saves the regression for each of the many tags and workflows that a message has nothing to do with.
  if (contenders.every(({ nearestExample }) => nearestExample < PLAUSIBLE_EVIDENCE)) return [];
  const neighbours = [...contenders.flatMap(({ examples }) => examples), ...background]
    .toSorted(nearestFirst)
    .slice(0, MAX_NEIGHBOURS);
  const phrases = neighbours.map(({ phrase }) => phrase);
  const weights = explain(scene.message, phrases, scene.similarity);
  const weightOf = new Map(neighbours.map((neighbour, index) => [neighbour, weights[index]]));
  return contenders.map(({ examples }) => examples.reduce((sum, one) => sum + (weightOf.get(one) ?? 0), 0));
}

/** Topics are in German and English, so this holds across the two even for a model that knows one. */
function sharesTopic({ background: [nearest] }: Scene, { profile }: Contender): boolean {
  return nearest !== undefined && nearest.closeness >= RELATED && profile.claimed.has(nearest.phrase.text);
}

function nearestFirst(a: Neighbour, b: Neighbour): number {
  return b.closeness - a.closeness;
}
