import type { ValidEvent } from '../client/events.ts';

/** Puts the signed-in person's `name` on the event. With none, a name in it is marked as only claimed. */
export function attributed(event: ValidEvent, name: string | null): ValidEvent {
  if (name !== null) return { ...withName(event, name), claimed: undefined };
  const given = event.type === 'message' ? event.author : event.by;
  return { ...event, claimed: given ? true : undefined };
}

/**
 * Even a message gets the name:
 * a note can approve a call, and a yes typed for a customer must show who typed it.
 */
function withName(event: ValidEvent, name: string): ValidEvent {
  return event.type === 'message' ? { ...event, author: name } : { ...event, by: name };
}
