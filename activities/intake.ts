import { fieldName } from '../config/problems.ts';
import { eventSchema, type ValidEvent } from '../connectors/events.ts';
import type { TicketEvent } from '../domain/events.ts';
import type { Input } from '../domain/transition.ts';

const MAX_REASON_CHARACTERS = 500;
const MAX_DETECTION_CHARACTERS = 2000;

/** Turns whatever a signal carried into an input for the rules. It never throws over a payload. */
export function readEvent(
  payload: unknown,
  receivedAt: number,
): Extract<Input, { type: 'event' | 'invalid' }> {
  const parsed = eventSchema.safeParse(payload);
  if (parsed.success) return { type: 'event', event: toTicketEvent(parsed.data, receivedAt) };
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${fieldName(path) || 'event'}: ${message}`,
  );
  return { type: 'invalid', eventId: null, reason: problems.join('; ').slice(0, MAX_REASON_CHARACTERS) };
}

export function toTicketEvent(event: ValidEvent, receivedAt: number): TicketEvent {
  const at = event.at ? Date.parse(event.at) : receivedAt;
  if (event.type !== 'message') return { ...event, at };
  const { html, text = '', attachments = [], ...rest } = event;
  return {
    ...rest,
    at,
    text: text || (html ?? ''),
    attachments,
    private: event.private ?? false,
    automated: event.automated ?? false,
    historical: event.historical ?? false,
  };
}

export async function detectLanguage(text: string): Promise<string | undefined> {
  const { eld } = await import('eld/small');
  const detection = eld.detect(text.slice(0, MAX_DETECTION_CHARACTERS));
  return detection.isReliable() ? detection.language : undefined;
}
