import { normalize } from '../fields.ts';
import type { Ticket } from '../ticket.ts';
import type { Transition, World } from '../world.ts';

// In a chat, one request often comes as a burst of short messages. Baton can wait for the burst to end.

/** A customer who keeps typing delays the answer by at most this many burst windows. */
const MAX_BURST_WINDOWS = 5;

/** Helpdesks transcribe a voice note after they have announced it. */
const TRANSCRIPT_WAIT_MS = 10_000;

export function isInBurst(transition: Transition): boolean {
  return transition.now < (burstEnd(transition, transition.ticket) ?? -Infinity);
}

/** When the wait for more chat messages, or for a voice note's words, is over; null when there is no such wait. */
export function burstEnd({ config }: World, { waiting, fields }: Ticket): number | null {
  const { burstWindow } = config.policy;
  const first = waiting[0];
  const last = waiting.at(-1);
  if (!first || !last || normalize(fields.channel ?? '') === 'email') return null;
  const voiceNote = waiting.find(({ awaitsText }) => awaitsText);
  if (burstWindow === 0 && !voiceNote) return null;
  return Math.max(
    Math.min(last.arrivedAt + burstWindow, first.arrivedAt + MAX_BURST_WINDOWS * burstWindow),
    (voiceNote?.arrivedAt ?? -Infinity) + TRANSCRIPT_WAIT_MS,
  );
}
