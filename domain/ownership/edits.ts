import type { MessageEvent } from '../events.ts';
import type { Ticket } from '../ticket.ts';

// A new version of a message joins the transcript beside the old one, which may have been acted on.

const MAX_EDITED_MESSAGES = 50;

/** The latest version of a message. */
export interface Edit {
  of: string;
  id: string;
  at: number;
}

export function latestEditOf({ conversation }: Ticket, messageId: string): Edit | undefined {
  return conversation.edits.find(({ of }) => of === messageId);
}

/** Records an edit, and says whether to act on it: not if it changes nothing, or a newer one came first. */
export function takeEdit(ticket: Ticket, of: string, { id, at, earlier }: MessageEvent): boolean {
  const latest = latestEditOf(ticket, of);
  if (at < (latest?.at ?? -Infinity)) return false;
  // An edit that changes nothing is still recorded, so that an older one that arrives later is ignored.
  const edit = { of, id: earlier?.isSame ? (latest?.id ?? of) : id, at };
  const others = ticket.conversation.edits.filter((each) => each !== latest);
  ticket.conversation.edits = [...others, edit].slice(-MAX_EDITED_MESSAGES);
  return !earlier?.isSame;
}
