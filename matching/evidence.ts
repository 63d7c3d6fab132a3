import type { Profile, Space } from './profiles.ts';
import { MAX_NEIGHBOURS, regressionWeights } from './ridge.ts';
import type { Phrase } from './similarity.ts';

interface Neighbour {
  phrase: Phrase;
  closeness: number;
  /** 1, except for an example that a trigger borrows from the background. */
  trust: number;
}

/** The whole message or one of its sentences, and the background texts, nearest to it first. */
export interface MessagePart {
  space: Space;
  phrase: Phrase;
  background: Neighbour[];
}

/** How close one part is to one trigger. */
export interface TriggerFit {
  profile: Profile;
  examples: Neighbour[];
  borrowed: Neighbour[];
  /** The closeness of the nearest example, its own or borrowed. */
  nearest: number;
  /** How much nearer the nearest exclusion is than that. */
  exclusionLead: number;
  nearestExclusion: number;
  /** How close the part is to the centre of the examples. */
  centre: number;
}

/** A trigger that is no nearer than this has nothing to do with the message. */
const FAINT = 0.12;

export function toMessagePart(space: Space, phrase: Phrase): MessagePart {
  return { space, phrase, background: neighboursOf(space, phrase, space.background) };
}

export function fitOf({ space, phrase }: MessagePart, profile: Profile): TriggerFit {
  const examples = neighboursOf(space, phrase, profile.examples);
  const borrowed = profile.borrowed.map((one) => ({
    ...one,
    closeness: space.similarity(phrase, one.phrase),
  }));
  const nearest = Math.max(examples[0]?.closeness ?? 0, ...borrowed.map((one) => one.closeness * one.trust));
  const nearestExclusion = neighboursOf(space, phrase, profile.exclusions)[0]?.closeness ?? -Infinity;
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
export function weighEvidence(part: MessagePart, fits: TriggerFit[]): Map<TriggerFit, number> {
  const claimed = new Set(fits.flatMap(({ profile }) => [...profile.claimed]));
  const background = part.background.filter(({ phrase }) => !claimed.has(phrase.text));
  const shares = explainedShares(part, fits, background);
  const [first, second] = fits.toSorted((a, b) => b.centre - a.centre);

  return new Map(
    fits.map((fit, index) => {
      const rival = fit === first ? second : first;
      const support = fit.nearest + fit.centre + (shares[index] ?? 0);
      const against = (background[0]?.closeness ?? 0) + Math.max(0, rival?.centre ?? 0);
      return [fit, support / 3 - against / 4];
    }),
  );
}

/**
 * The evidence at which a trigger is as likely as none. It needs more if it has many examples, or very
 * similar ones, since a message that means it will be nearer to them. It also needs more if it has few
 * rivals, since less then counts against it.
 */
export function evidenceNeeded({ examples, cohesion }: Profile, triggerCount: number): number {
  return 0.1 * Math.log(examples.length) + 0.3 * cohesion + 0.05 / triggerCount;
}

/** For each trigger, how much of the part its examples account for in a regression. */
function explainedShares(part: MessagePart, fits: TriggerFit[], background: Neighbour[]): number[] {
  // Saves the regression for each of the many tags and workflows that a message has nothing to do with.
  if (fits.every(({ nearest }) => nearest < FAINT)) return [];
  const groups = fits.map(({ examples, borrowed }) => [...examples, ...borrowed]);
  const neighbours = [...groups.flat(), ...background].toSorted(nearestFirst).slice(0, MAX_NEIGHBOURS);
  const phrases = neighbours.map(({ phrase }) => phrase);
  const weights = regressionWeights(part.phrase, phrases, part.space.similarity);
  const weightOf = new Map(neighbours.map((neighbour, index) => [neighbour, weights[index]]));
  return groups.map((group) => group.reduce((sum, one) => sum + one.trust * (weightOf.get(one) ?? 0), 0));
}

function neighboursOf({ similarity }: Space, target: Phrase, phrases: Phrase[]): Neighbour[] {
  return phrases
    .map((phrase) => ({ phrase, closeness: similarity(target, phrase), trust: 1 }))
    .toSorted(nearestFirst);
}

export function nearestFirst(a: { closeness: number }, b: { closeness: number }): number {
  return b.closeness - a.closeness;
}
