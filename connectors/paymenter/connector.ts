import { type ApiCall, jsonApi, ticketNumberIn, withCheckBeforeWrites } from '../api.ts';
import { type Connector, defineConnector } from '../connector.ts';
import {
  document,
  type Linked,
  MESSAGE_INCLUDES,
  type PaymenterSettings,
  SETTINGS,
  toMessages,
} from './api.ts';
import { check } from './checking.ts';
import { deliver } from './outbound.ts';
import { poll } from './polling.ts';

const MAX_READ_MESSAGES = 500;
/** This many messages before the one asked for are read too, in case no poll has seen them yet. */
const EARLIER_MESSAGES = 20;

/** Paymenter has no webhooks, no private notes, no tags, and no way to assign a person. */
export const paymenter = defineConnector({
  type: 'paymenter',
  settings: SETTINGS,
  create,
  assignsPeople: false,
});

function create(settings: PaymenterSettings): Connector {
  const api = jsonApi('Paymenter', settings.url, '/api/v1/admin', {
    authorization: `Bearer ${settings.apiKey}`,
  });

  return {
    source: { everyMs: settings.poll, poll: (cursor) => poll(settings, api, cursor) },
    async open(ticketId, since) {
      const number = ticketNumberIn(ticketId);
      const [ticket] = (await api(document, 'GET', `/tickets/${number}?include=messages`)).items;
      const status = ticket?.attributes.status ?? 'open';
      const ids = (ticket?.related('messages') ?? [])
        .map(({ id }) => id)
        .toSorted((a, b) => Number(a) - Number(b));
      const wanted = ids
        .slice(Math.max(0, ids.indexOf(since ?? '') - EARLIER_MESSAGES))
        .slice(-MAX_READ_MESSAGES);
      const messages = (await withAuthors(api, wanted))
        .flatMap((each) => toMessages(settings, each))
        .map(({ message }) => message);
      return {
        messages,
        isResolved: status === 'closed',
        deliver: (delivery, beforeSending) =>
          deliver(
            settings,
            withCheckBeforeWrites(api, beforeSending),
            { number, status, messages },
            delivery,
          ),
      };
    },
    check: (targets) => check(settings, api, targets),
    async warnings({ targets }) {
      if (!targets.some((target) => 'team' in target)) return [];
      const { items } = await api(document, 'GET', '/tickets?per_page=1');
      return items.length > 0 ? [] : ['departments cannot be checked until Paymenter has a ticket'];
    },
  };
}

/**
 * Reads the messages with their authors and attachments. Paymenter's id filter matches substrings, so other
 * messages are dropped, and any wanted one that they pushed off the page is fetched by itself.
 */
async function withAuthors(api: ApiCall, ids: string[]): Promise<Linked[]> {
  if (ids.length === 0) return [];
  const query = `filter[id]=${ids.join()}&sort=id&per_page=${2 * MAX_READ_MESSAGES}`;
  const { items } = await api(document, 'GET', `/ticket-messages?${query}&${MESSAGE_INCLUDES}`);
  const messages: Linked[] = [];
  for (const id of ids) {
    const listed = items.find((item) => item.id === id);
    messages.push(
      ...(listed
        ? [listed]
        : (await api(document, 'GET', `/ticket-messages/${id}?${MESSAGE_INCLUDES}`)).items),
    );
  }
  return messages;
}
