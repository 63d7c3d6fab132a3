import { count, duration, flag, text, url } from '../../config/schema/values.ts';
import type { SettingsOf } from '../connector.ts';

export const SETTINGS = {
  url: url.describe('The address of your Paymenter.'),
  apiKey: text.describe('A key for its admin API.'),
  botUserId: count.describe('The id of the user as whom Baton writes.'),
  mailPiping: flag
    .default(true)
    .describe(
      'Whether Paymenter may import replies by mail, whose sender it does not check. Set it to `false` if that is off, and a client stays verified after their first message.',
    ),
  poll: duration
    .prefault('15s')
    .refine((ms) => ms >= 1000, 'must be one second at least')
    .describe('How often Baton looks for new messages. It is one second at least.'),
};

export type PaymenterSettings = SettingsOf<typeof SETTINGS>;
