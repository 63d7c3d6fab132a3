import type { Delivery } from '../domain/outbox.ts';
import type { WireEvent } from './events.ts';

/** One helpdesk: its webhooks become events, and Baton's actions become its API calls. */
export interface Connector {
  /** The status that makes this helpdesk send a webhook again. */
  retryStatus: 500 | 503;
  /** Checks the signature on the raw bytes, and throws a `SignatureError` when it is wrong. */
  receive(webhook: Webhook): Promise<Inbound[]>;
  /** Carries out one action. It may be called again for the same one, and must not post it twice. */
  deliver(outbound: Outbound): Promise<void>;
}

export interface Webhook {
  headers: Headers;
  body: Buffer;
}

export interface Inbound {
  ticketId: string;
  event: WireEvent;
}

export interface Outbound extends Delivery {
  ticketId: string;
}

export class SignatureError extends Error {
  override name = 'SignatureError';
}
