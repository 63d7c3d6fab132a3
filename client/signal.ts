import { z } from 'zod';
import { eventSchema, type WireEvent } from './events.ts';

/**
 * An `intent.execute` with an edited reply travels under this type. During an upgrade, a worker of 0.1.0
 * would ignore `reply` and send the unedited text, whereas it refuses a type that it does not know.
 */
const EDITED = 'intent.execute_edited';

const edited = z.looseObject({ type: z.literal(EDITED) });

export function toSignal(event: WireEvent): object {
  return event.type === 'intent.execute' && event.reply !== undefined ? { ...event, type: EDITED } : event;
}

export function parseSignal(payload: unknown): ReturnType<typeof eventSchema.safeParse> {
  const { data } = edited.safeParse(payload);
  return eventSchema.safeParse(data ? { ...data, type: 'intent.execute' } : payload);
}
