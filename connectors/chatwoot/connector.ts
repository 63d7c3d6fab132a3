import { type ApiCall, jsonApi, ticketNumberIn, withCheckBeforeWrites } from '../api.ts';
import { type Connector, defineConnector } from '../connector.ts';
import { type ChatwootSettings, messagesBackTo, SETTINGS } from './api.ts';
import { check, missingLabels } from './checking.ts';
import { isEcho } from './echoes.ts';
import { receive } from './inbound.ts';
import { toMessages } from './messages.ts';
import { deliver } from './outbound.ts';
import { conversation as conversationShape } from './shapes.ts';

/** It posts as an agent bot, and reads as a user, since a bot may not list messages. */
export const chatwoot = defineConnector({ type: 'chatwoot', settings: SETTINGS, create });

function create(settings: ChatwootSettings): Connector {
  const account = `/api/v1/accounts/${settings.accountId}`;
  // Chatwoot documents the header with underscores, but proxies drop those, so both spellings are sent.
  const apiWith = (token: string): ApiCall =>
    jsonApi('Chatwoot', settings.url, account, { api_access_token: token, 'api-access-token': token });
  const apis = { bot: apiWith(settings.botToken), user: apiWith(settings.userToken) };
  return {
    source: { retryStatus: 500, receive: (webhook) => receive(settings, apis.user, webhook) },
    async open(ticketId, since) {
      const path = `/conversations/${ticketNumberIn(ticketId)}`;
      const conversation = await apis.user(conversationShape, 'GET', path);
      const messages = await messagesBackTo(apis.user, path, Number(since) || 0);
      return {
        messages: messages
          .filter((each) => !isEcho(each, messages))
          .flatMap((each) => toMessages(settings, conversation, each)),
        isResolved: conversation.status === 'resolved',
        deliver(delivery, beforeSending) {
          const bot = withCheckBeforeWrites(apis.bot, beforeSending);
          const user = withCheckBeforeWrites(apis.user, beforeSending);
          return deliver({ bot, user, path, conversation, messages }, delivery);
        },
      };
    },
    check: (targets) => check(apis, targets),
    warnings: ({ tags }) => missingLabels(apis.user, tags),
  };
}
