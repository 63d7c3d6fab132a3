import type { Cause } from '../causes.ts';
import { type Actor, CLASSIC_AI } from '../config.ts';

export const STAGES = [
  'existing',
  'blocked',
  'exact',
  'semantic',
  'catch_all',
  'workflow',
  'classic',
  'none',
] as const;

export type Stage = (typeof STAGES)[number];

export interface Decision {
  stage: Stage;
  winner: string | null;
  /** Everyone who was in the running, the winner included. */
  candidates: Candidate[];
  /** Why there were no candidates, as when the ticket is blocked or routing failed. */
  why?: Cause | undefined;
}

export interface Candidate extends Actor {
  /** The stage in which it competes. */
  stage: Stage;
  won: boolean;
  reason: string;
  /** It lost for one of the reasons that a program must be able to tell. */
  code?: 'sits_out' | 'model_failed' | undefined;
  /** The matcher's confidence, where it was asked. */
  score: number | null;
}

export function winnerOf({ stage, winner }: Decision): Actor | null {
  if (winner === null) return null;
  return stage === 'classic' ? CLASSIC_AI : { kind: stage === 'workflow' ? 'workflow' : 'agent', id: winner };
}
