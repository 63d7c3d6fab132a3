import { createHash } from 'node:crypto';
import { fieldName } from '../config/problems.ts';
import { eventSchema, type ValidEvent } from '../connectors/events.ts';
import type { TicketEvent } from '../domain/events.ts';
import type { Input } from '../domain/transition.ts';

const MAX_REASON_CHARACTERS = 500;
const MAX_DETECTION_CHARACTERS = 2000;

/** Turns whatever a signal carried into an input for the rules, with the id under which it counts once. */
export function readEvent(payload: unknown, receivedAt: number): { id: string; input: Input } {
  const parsed = eventSchema.safeParse(payload);
  if (parsed.success) {
    return { id: parsed.data.id, input: { type: 'event', event: toTicketEvent(parsed.data, receivedAt) } };
  }
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${fieldName(path) || 'event'}: ${message}`,
  );
  return {
    // Temporal may redo a workflow task, so a malformed event needs an id too.
    id: `invalid:${createHash('sha256')
      .update(JSON.stringify([payload]))
      .digest('hex')}`,
    input: { type: 'invalid', reason: problems.join('; ').slice(0, MAX_REASON_CHARACTERS) },
  };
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
