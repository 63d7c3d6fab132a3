import { duration, text, url } from '../../config/schema/values.ts';
import type { SettingsOf } from '../connector.ts';

export const SETTINGS = {
  url: url.describe('The address of your account, such as `https://example.zendesk.com`.'),
  clientId: text.describe('The identifier of a confidential OAuth client.'),
  clientSecret: text.describe("That client's secret."),
  secret: text.describe("The webhook's signing secret."),
  poll: duration
    .prefault('5m')
    .refine((ms) => ms >= 60_000, 'must be one minute at least')
    .describe('How often Baton looks for comments whose webhook was lost. It is one minute at least.'),
};

export type ZendeskSettings = SettingsOf<typeof SETTINGS>;
