import { signingSecret } from '../../config/schema/connectors.ts';
import { name, url } from '../../config/schema/values.ts';
import type { SettingsOf } from '../connector.ts';

export const SETTINGS = {
  url: url.describe('Where Baton posts each action.'),
  secret: signingSecret.describe(
    'The key that signs both directions. Make one with `echo whsec_$(openssl rand -base64 32)`.',
  ),
  botAuthor: name.optional().describe("The `author` under which the helpdesk reports Baton's own messages."),
};

export type WebhookSettings = SettingsOf<typeof SETTINGS>;
