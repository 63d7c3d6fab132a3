import { Webhook, WebhookVerificationError } from 'standardwebhooks';
import { z } from 'zod';
import type { ConnectorSettings } from '../../config/schema/connectors.ts';
import { type Connector, SignatureError } from '../connector.ts';
import { eventSchema, ticketIdSchema } from '../events.ts';
import { request } from '../http.ts';
import { signedHeaders } from './signature.ts';

const addressed = z.object({ ticketId: z.union([ticketIdSchema, z.int().transform(String)]) });

/** For any helpdesk with a little glue: Baton's own events and actions, signed per Standard Webhooks. */
export function webhookConnector(settings: Extract<ConnectorSettings, { type: 'webhook' }>): Connector {
  const prefix = `${settings.id}:`;
  return {
    retryStatus: 503,

    async receive({ headers, body }) {
      const payload = verify(settings.secret, headers, body);
      const { ticketId } = addressed.parse(payload);
      const event = eventSchema.parse(payload);
      if (
        'from' in event &&
        event.from === 'teammate' &&
        event.author &&
        event.author === settings.botAuthor
      ) {
        event.from = 'bot';
      }
      if (event.type === 'message' || event.type === 'ticket.updated') {
        event.ticket = { ...event.ticket, connector: settings.id };
      }
      return [{ ticketId: ticketId.startsWith(prefix) ? ticketId : prefix + ticketId, event }];
    },

    async deliver({ id, ticketId, by, action }) {
      const { type, ...details } = action;
      const body = JSON.stringify({ id, type, ticketId, by: by ?? {}, ...details });
      const headers = signedHeaders(settings.secret, id, body);
      await request({ peer: 'The helpdesk', method: 'POST', url: settings.url, headers, body });
    },
  };
}

function verify(secret: string, headers: Headers, body: Buffer): unknown {
  try {
    return new Webhook(secret).verify(body, Object.fromEntries(headers));
  } catch (error) {
    throw error instanceof WebhookVerificationError ? new SignatureError(error.message) : error;
  }
}
