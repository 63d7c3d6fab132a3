import { Webhook, WebhookVerificationError } from 'standardwebhooks';
import { z } from 'zod';
import { eventSchema, ticketIdSchema } from '../../client/events.ts';
import { isReport } from '../../domain/model/events.ts';
import type { Delivery } from '../../domain/model/outbox.ts';
import { RemoteError, request } from '../../plumbing/http.ts';
import { parseJson } from '../../plumbing/json.ts';
import {
  type Connector,
  defineConnector,
  type Inbound,
  SignatureError,
  type Webhook as Received,
} from '../connector.ts';
import { SETTINGS, type WebhookSettings } from './settings.ts';
import { signedHeaders } from './signature.ts';

const addressed = z.object({ ticketId: z.union([ticketIdSchema, z.int().transform(String)]) });

/** For any helpdesk with a little glue: Baton's own events and actions, signed per Standard Webhooks. */
export const webhook = defineConnector({
  type: 'webhook',
  settings: SETTINGS,
  create,
  readsThreads: false,
  isDefault: true,
});

function create(settings: WebhookSettings): Connector {
  const prefix = `${settings.id}:`;

  async function receive({ headers, body }: Received): Promise<Inbound[]> {
    const payload = verify(settings.secret, headers, body);
    const { ticketId } = addressed.parse(payload);
    const event = eventSchema.parse(payload);
    if ('from' in event && event.from === 'teammate' && event.author && event.author === settings.botAuthor) {
      event.from = 'bot';
    }
    if (isReport(event)) {
      event.ticket = { ...event.ticket, connector: settings.id };
    }
    return [{ ticketId: ticketId.startsWith(prefix) ? ticketId : prefix + ticketId, event }];
  }

  async function deliver(ticketId: string, { id, by, action }: Delivery): Promise<void> {
    const { type, ...details } = action;
    const body = JSON.stringify({ id, type, ticketId, by: by ?? {}, ...details });
    const headers = signedHeaders(settings.secret, id, body);
    await request({ peer: 'The helpdesk', method: 'POST', url: settings.url, headers, body });
  }

  return {
    source: { retryStatus: 503, receive },
    // The conversation cannot be read back, so the receiver has to drop repeated actions by their id.
    open: async (ticketId) => ({
      messages: [],
      isResolved: false,
      deliver: (each, beforeSending) => beforeSending().then(() => deliver(ticketId, each)),
    }),
    // Any status passes. Only a real action could show whether the receiver has the same secret.
    check: () =>
      request({ peer: 'The helpdesk', method: 'HEAD', url: settings.url }).then(
        () => [],
        (error: unknown) => (error instanceof RemoteError && !error.status ? [`url: ${error.message}`] : []),
      ),
  };
}

function verify(secret: string, headers: Headers, body: Buffer): unknown {
  try {
    new Webhook(secret).verify(body, Object.fromEntries(headers), { jsonParse: false });
    return parseJson(body.toString());
  } catch (error) {
    throw error instanceof WebhookVerificationError ? new SignatureError(error.message) : error;
  }
}
