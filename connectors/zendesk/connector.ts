import { ticketNumberIn, withCheckBeforeWrites } from '../api.ts';
import { type Connector, defineConnector } from '../connector.ts';
import { SETTINGS, zendeskApi, type ZendeskSettings } from './api.ts';
import { check } from './checking.ts';
import { receive } from './inbound.ts';
import { deliver } from './outbound.ts';
import { isResolved, read } from './reading.ts';
import { sweep } from './sweeping.ts';

export const zendesk = defineConnector({ type: 'zendesk', settings: SETTINGS, create });

function create(settings: ZendeskSettings): Connector {
  const api = zendeskApi(settings);

  return {
    source: {
      retryStatus: 503,
      receive: (webhook) => receive(settings, api, webhook),
      everyMs: settings.poll,
      poll: (cursor) => sweep(settings, api, cursor),
    },
    async open(ticketId, since) {
      const number = ticketNumberIn(ticketId);
      const reading = await read(settings, api, number, since);
      return {
        messages: [...reading.messages.values()],
        isResolved: isResolved(reading.ticket.status),
        deliver: (delivery, beforeSending) =>
          deliver(withCheckBeforeWrites(api, beforeSending), `/tickets/${number}`, reading, delivery),
      };
    },
    check: (targets) => check(api, settings.url, targets),
  };
}
