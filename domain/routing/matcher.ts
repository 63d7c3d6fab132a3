/** What a message must mean for an agent, a prompted workflow or a tag to apply. */
export interface Trigger {
  description?: string | undefined;
  examples: string[];
  exclusions: string[];
}

export interface MatchCandidate {
  id: string;
  trigger: Trigger;
  /** The confidence, from 0 to 1, that this candidate needs. */
  bar: number;
}

export interface MatchRequest {
  text: string;
  /** Earlier public messages, oldest first. They help to read a short or unclear message. */
  context: { from: 'customer' | 'support'; text: string }[];
  candidates: MatchCandidate[];
}

export interface Score {
  id: string;
  matched: boolean;
  /** From 0 to 1; null when the matcher could not measure it. */
  confidence: number | null;
  /** One plain sentence for a teammate. It never quotes the message. */
  reason: string;
  /** The chat model should have had a say, and failed. */
  code?: 'model_failed';
}

/**
 * Matches by meaning, and gives a score for each candidate, in the request's order. While a model is down it
 * may reject, so that the task is retried. On the last try it gives scores that say so and do not match.
 */
export interface Matcher {
  /** The candidates compete, so at most one matches, and none when the message is ambiguous. */
  pickOne(request: MatchRequest): Promise<Score[]>;
  /** Each candidate is judged by itself, so several may match. */
  pickEach(request: MatchRequest): Promise<Score[]>;
}

/** The confidence that a match needs unless the configuration sets its own. */
export const DEFAULT_BARS = { agent: 0.6, workflow: 0.8, tag: 0.6 };
