import { setImmediate } from 'node:timers/promises';
import type { Trigger } from '../../domain/routing/matcher.ts';
import { BACKGROUND_TOPICS, OFF_TOPIC } from './background.ts';
import type { Embedder } from './caching-embedder.ts';
import { calibrate, toPhrases, type Phrase, type Similarity } from './similarity.ts';

/** What is known of a trigger before any message comes. */
export interface Profile {
  /** The description counts as one more example. */
  examples: Phrase[];
  exclusions: Phrase[];
  /** The length of the sum of the examples, for measuring a message against their centre. */
  length: number;
  /** Background texts that say what the trigger says, and so must not count against it. */
  claimed: Set<string>;
}

/** What is known of a model before any message comes. */
export interface Space {
  similarity: Similarity;
  background: Phrase[];
  profiles: WeakMap<Trigger, Profile>;
}

/** Texts at least this similar are about the same kind of thing. */
export const RELATED = 0.4;
/** An example claims its nearest background text, and those with this share of that similarity. */
const CLAIM_SHARE = 0.9;

const spaces = new WeakMap<Embedder, Space>();

export async function spaceOf(embedder: Embedder): Promise<Space> {
  const known = spaces.get(embedder);
  if (known) return known;
  const background = await toPhrases(embedder, BACKGROUND_TOPICS.flat());
  const similarity = calibrate(background.filter(({ text }) => OFF_TOPIC.includes(text)));
  const space = spaces.get(embedder) ?? { similarity, background, profiles: new WeakMap() };
  spaces.set(embedder, space);
  return space;
}

/** A trigger's profile is worked out once, and kept for as long as the trigger object lives. */
export async function profilesOf(embedder: Embedder, triggers: Trigger[]): Promise<Profile[]> {
  const space = await spaceOf(embedder);
  // Asking for all new texts at once fills an endpoint's batches.
  const fresh = triggers.filter((trigger) => !space.profiles.has(trigger));
  await toPhrases(
    embedder,
    fresh.flatMap((trigger) => [...examplesOf(trigger), ...trigger.exclusions]),
  );

  const profiles: Profile[] = [];
  for (const trigger of triggers) {
    const profile = space.profiles.get(trigger) ?? (await buildProfile(embedder, space, trigger));
    space.profiles.set(trigger, profile);
    profiles.push(profile);
  }
  return profiles;
}

function examplesOf({ description = '', examples }: Trigger): string[] {
  return [...new Set([description, ...examples])].filter((text) => text.trim());
}

async function buildProfile(embedder: Embedder, space: Space, trigger: Trigger): Promise<Profile> {
  const { similarity, background } = space;
  const examples = await toPhrases(embedder, examplesOf(trigger));
  const echoed = new Set<string>();
  let squaredLength = 0;
  for (const example of examples) {
    // A large configuration takes a second of arithmetic, in which other work must go on.
    await setImmediate();
    for (const other of examples) squaredLength += similarity(example, other);
    const near = background.map((phrase) => ({ phrase, closeness: similarity(example, phrase) }));
    const least = Math.max(RELATED, CLAIM_SHARE * Math.max(...near.map(({ closeness }) => closeness)));
    for (const { phrase, closeness } of near) if (closeness >= least) echoed.add(phrase.text);
  }
  const claimed = new Set(BACKGROUND_TOPICS.filter((topic) => topic.some((text) => echoed.has(text))).flat());
  const exclusions = await toPhrases(embedder, trigger.exclusions);
  return { examples, exclusions, length: Math.sqrt(Math.max(1, squaredLength)), claimed };
}
