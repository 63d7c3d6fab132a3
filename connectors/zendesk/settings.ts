import { text, url } from '../../config/schema/values.ts';
import type { SettingsOf } from '../connector.ts';

export const SETTINGS = {
  url: url.describe('The address of your account, such as `https://example.zendesk.com`.'),
  clientId: text.describe('The identifier of a confidential OAuth client.'),
  clientSecret: text.describe("That client's secret."),
  secret: text.describe("The webhook's signing secret."),
};

export type ZendeskSettings = SettingsOf<typeof SETTINGS>;
