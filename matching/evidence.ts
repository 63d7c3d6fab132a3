import type { Profile, Space } from './profiles.ts';
import { MAX_NEIGHBOURS, regressionWeights } from './ridge.ts';
import type { Phrase } from './similarity.ts';

interface Neighbour {
  phrase: Phrase;
  closeness: number;
  /** 1, except for an example that a trigger borrows from the background. */
  trust: number;
}

/** One reading of a message (the whole, or a sentence), and the background texts, nearest to it first. */
export interface Scene {
  space: Space;
  reading: Phrase;
  background: Neighbour[];
}

/** How close one reading is to one trigger. */
export interface Contender {
  profile: Profile;
  examples: Neighbour[];
  borrowed: Neighbour[];
  /** The closeness of the nearest example, its own or borrowed. */
  nearest: number;
  /** How much nearer the nearest exclusion is than that. */
  exclusionLead: number;
  nearestExclusion: number;
  /** How close the reading is to the centre of the examples. */
  centre: number;
}

/** A trigger that is no nearer than this has nothing to do with the message. */
const FAINT = 0.12;

export function sceneOf(space: Space, reading: Phrase): Scene {
  return { space, reading, background: neighboursOf(space, reading, space.background) };
}

export function contenderOf({ space, reading }: Scene, profile: Profile): Contender {
  const examples = neighboursOf(space, reading, profile.examples);
  const borrowed = profile.borrowed.map((one) => ({
    ...one,
    closeness: space.similarity(reading, one.phrase),
  }));
  const nearest = Math.max(examples[0]?.closeness ?? 0, ...borrowed.map((one) => one.closeness * one.trust));
  const nearestExclusion = neighboursOf(space, reading, profile.exclusions)[0]?.closeness ?? -Infinity;
  return {
    profile,
    examples,
    borrowed,
    nearest,
    centre: examples.reduce((sum, { closeness }) => sum + closeness, 0) / profile.length,
    exclusionLead: nearestExclusion - nearest,
    nearestExclusion,
  };
}

/**
 * Scores each trigger. The score rises with the message's similarity to the trigger's nearest example and to
 * the centre of its examples, and with its share in a regression on the message. It falls with the message's
 * similarity to the nearest background text and to the centre of the best other trigger.
 */
export function weighEvidence(scene: Scene, contenders: Contender[]): Map<Contender, number> {
  const claimed = new Set(contenders.flatMap(({ profile }) => [...profile.claimed]));
  const background = scene.background.filter(({ phrase }) => !claimed.has(phrase.text));
  const shares = explainedShares(scene, contenders, background);
  const [first, second] = contenders.toSorted((a, b) => b.centre - a.centre);

  return new Map(
    contenders.map((contender, index) => {
      const rival = contender === first ? second : first;
      const support = contender.nearest + contender.centre + (shares[index] ?? 0);
      const against = (background[0]?.closeness ?? 0) + Math.max(0, rival?.centre ?? 0);
      return [contender, support / 3 - against / 4];
    }),
  );
}

/**
 * The evidence at which a trigger is as likely as none. It needs more if it has many examples, or very
 * similar ones, since a message that means it will be nearer to them. It also needs more if it has few
 * rivals, since less then counts against it.
 */
export function evidenceNeeded({ examples, cohesion }: Profile, contenderCount: number): number {
  return 0.1 * Math.log(examples.length) + 0.3 * cohesion + 0.05 / contenderCount;
}

/** For each trigger, how much of the reading its examples account for in a regression. */
function explainedShares(scene: Scene, contenders: Contender[], background: Neighbour[]): number[] {
  // Saves the regression for each of the many tags and workflows that a message has nothing to do with.
  if (contenders.every(({ nearest }) => nearest < FAINT)) return [];
  const groups = contenders.map(({ examples, borrowed }) => [...examples, ...borrowed]);
  const neighbours = [...groups.flat(), ...background].toSorted(nearestFirst).slice(0, MAX_NEIGHBOURS);
  const phrases = neighbours.map(({ phrase }) => phrase);
  const weights = regressionWeights(scene.reading, phrases, scene.space.similarity);
  const weightOf = new Map(neighbours.map((neighbour, index) => [neighbour, weights[index]]));
  return groups.map((group) => group.reduce((sum, one) => sum + one.trust * (weightOf.get(one) ?? 0), 0));
}

function neighboursOf({ similarity }: Space, reading: Phrase, phrases: Phrase[]): Neighbour[] {
  return phrases
    .map((phrase) => ({ phrase, closeness: similarity(reading, phrase), trust: 1 }))
    .toSorted(nearestFirst);
}

export function nearestFirst(a: { closeness: number }, b: { closeness: number }): number {
  return b.closeness - a.closeness;
}
