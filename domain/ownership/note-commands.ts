import type { MessageEvent, Refusal } from '../events.ts';
import { executeByNote } from '../intents/commands.ts';
import { BATON_ITSELF, send } from '../outbox.ts';
import { record, type Transition } from '../world.ts';
import { decideApproval } from './answers.ts';

// A teammate can give Baton commands in a private note, without leaving the helpdesk.

/** A private note that starts with `/approve` or `/reject` decides the open approval, and `/execute` a proposal. */
export function teammateNoted(transition: Transition, { id, at, text, author }: MessageEvent): void {
  const [, verb, named] =
    /^\s*\/(approve|reject|execute)(?:\s+([\da-f]+-\d+)\b|\s|$)/.exec(text.toLowerCase()) ?? [];
  if (!verb) return;
  const refusal =
    verb === 'execute'
      ? executeByNote(transition, named, at, author)
      : decideByNote(transition, at, named, verb === 'approve', author ?? null);
  if (!refusal) return;
  record(transition, { type: 'refused', eventId: id, reason: refusal.reason });
  send(transition, BATON_ITSELF, { type: 'note', text: `That decision did not count. ${refusal.reason}` });
}

function decideByNote(
  transition: Transition,
  writtenAt: number,
  namedPause: string | undefined,
  approved: boolean,
  by: string | null,
): Refusal | null {
  const { baton } = transition.ticket;
  if (namedPause) return decideApproval(transition, namedPause, approved, by);
  // A note without a pause id counts only if it was written after the pause opened, or its writer cannot have
  // seen the call. Helpdesks give times in whole seconds.
  const isOpen =
    baton.state === 'paused' &&
    writtenAt >= Math.floor(baton.pause.openedAt / 1000) * 1000 &&
    // Until the next request is out, a note can only be a second answer to the previous one.
    (baton.pause.shownAt !== null || !baton.turn.hadApproval);
  return isOpen
    ? decideApproval(transition, baton.pause.id, approved, by)
    : { kind: 'conflict', reason: 'No approval was waiting when it was written.' };
}
