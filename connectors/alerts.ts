import { requireResolved } from '../config/placeholders.ts';
import type { ConfigFile } from '../config/schema/file.ts';
import type { Alert } from '../domain/model/outbox.ts';
import { request } from '../plumbing/http.ts';
import { signedHeaders } from './api.ts';

/** Discord takes 2,000 characters, and escaping can double a text's length. */
const MAX_CAUSE_CHARACTERS = 600;
const PAYLOADS: Record<string, (text: string) => object> = { discord: forDiscord, slack: forSlack };

/** Tells one channel what needs attention, and on which ticket if any. It pings nobody, whatever the text holds. */
export async function postAlert(
  channels: ConfigFile['alerts'],
  ticketId: string | null,
  alert: Alert,
): Promise<void> {
  const { id, channel } = alert;
  const cause = alert.cause.slice(0, MAX_CAUSE_CHARACTERS).toWellFormed();
  const text = ticketId === null ? cause : `Ticket ${ticketId} needs a person. ${cause}`;
  const target = Object.entries(channels ?? {}).find(([name]) => name === channel)?.[1];
  if (!target) return;
  requireResolved(target, `The ${channel} alert`);
  const { url: address, secret } = typeof target === 'string' ? { url: target, secret: undefined } : target;
  const url = new URL(address);
  // Without `wait`, Discord answers 204 even for a message that it did not save.
  if (channel === 'discord') url.searchParams.set('wait', 'true');

  const payload = PAYLOADS[channel]?.(text);
  const body = JSON.stringify(payload ?? { id, type: 'alert', ticketId, cause, text });
  const headers = secret ? signedHeaders(secret, id, body) : {};
  await request({ peer: `The ${channel} alert`, method: 'POST', url, headers, body });
}

function forDiscord(text: string): object {
  const SUPPRESS_LINK_PREVIEWS = 4;
  const content = text.replaceAll(/[\\*_~`|<>[\]]/g, '\\$&').replaceAll(/\s+/g, ' ');
  return { content, allowed_mentions: { parse: [] }, flags: SUPPRESS_LINK_PREVIEWS };
}

function forSlack(text: string): object {
  return {
    text: text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
  };
}
