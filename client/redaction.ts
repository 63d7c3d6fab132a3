import type { Problem } from '../config/problems.ts';
import { isReport } from '../domain/events.ts';
import { masked, type Redaction } from '../domain/redaction/mask.ts';
import type { WireEvent } from './events.ts';

// Applies `policy.redact` to an event. Whatever sends an event calls `redacted` before Temporal has it, and
// intake masks again before Postgres does.

/** Ids and addresses stay as they are. Any other text is masked, so a new field is covered by default. */
const REFERENCE = /^(id|edits|url|email|contract)$|(Id|_id)$/;

const NAMES: Record<Redaction, string> = { card: 'a card number', iban: 'an IBAN' };

/** Masks what a helpdesk reports. A teammate's command is not masked, but checked by `unsendableReply`. */
export function redacted<Event extends WireEvent>(event: Event, kinds: readonly Redaction[]): Event {
  return isReport(event) ? withMaskedTexts(event, kinds) : event;
}

export function withMaskedTexts<Data extends object>(data: Data, kinds: readonly Redaction[]): Data {
  if (kinds.length === 0) return data;
  const mask = (key: string, value: unknown): unknown =>
    typeof value === 'string' && !REFERENCE.test(key) ? masked(value, kinds) : value;
  return JSON.parse(JSON.stringify(data, mask));
}

/**
 * Refuses a teammate's reply that holds something to mask. Baton cannot deliver it without storing it, and a
 * masked reply would not be what they wrote.
 */
export function unsendableReply(event: WireEvent, kinds: readonly Redaction[]): Problem | null {
  const [field, text] =
    event.type === 'reply.written' ? ['text', event.text] : ['reply', 'reply' in event && event.reply];
  const kind = typeof text === 'string' && kinds.find((each) => masked(text, [each]) !== text);
  if (!kind) return null;
  return {
    path: [field],
    message:
      `holds ${NAMES[kind]}, which policy.redact keeps out of Baton. Nothing was sent. ` +
      'Take the number out, or send this reply from the helpdesk',
  };
}
