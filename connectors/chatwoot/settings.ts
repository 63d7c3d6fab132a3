import { count, text, url } from '../../config/schema/values.ts';
import type { SettingsOf } from '../connector.ts';

export const SETTINGS = {
  url: url.describe('The address of your Chatwoot.'),
  accountId: count.describe("The number in the dashboard's address."),
  botToken: text.describe("The agent bot's access token, with which Baton posts."),
  userToken: text.describe(
    'The access token of an administrator or a member of the inboxes, with which Baton reads.',
  ),
  secret: text.describe("The agent bot's secret, with which Chatwoot signs webhooks."),
};

export type ChatwootSettings = SettingsOf<typeof SETTINGS>;
