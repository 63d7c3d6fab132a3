import type { Actor } from './config.ts';
import { type Json, type JsonObject, sameJson } from './json.ts';

// A write is a tool call with side effects. A ticket remembers its writes beyond the turn that made them, so
// that none is repeated by accident.

export interface Call {
  tool: string;
  args: JsonObject;
}

export interface Write extends Call {
  /** The id of the task that sends it. */
  id: string;
  /** Its `Idempotency-Key`. */
  key: string;
  actor: Actor;
  turnId: string;
  intentId: string | null;
  /** Who approved or rejected it. */
  by: string | null;
  at: number;
  /** The latest customer message of the turn that made it. */
  messageId: string | null;
  /** `refused` is by the tool, and `rejected` by a teammate. Neither has changed anything. */
  state: 'sending' | 'done' | 'unknown' | 'refused' | 'rejected';
  result: Json;
  /** The turn that made it has finished, so the customer is taken to know of it. */
  isReported: boolean;
}

/** An earlier write that a call would repeat. One of another ticket leaves its arguments there. */
export interface PastWrite extends Pick<Write, 'id' | 'state' | 'at' | 'by'> {
  ticketId?: string | undefined;
}

export function isSameCall(a: Call, b: Call): boolean {
  return a.tool === b.tool && sameJson(a.args, b.args);
}

export function mayHaveRun({ state }: Write): boolean {
  return state !== 'refused' && state !== 'rejected';
}

export function isInDoubt({ state }: Write): boolean {
  return state === 'sending' || state === 'unknown';
}
