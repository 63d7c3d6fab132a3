import { z } from 'zod';
import { unsetVariable } from '../placeholders.ts';
import { checked, count, duration, id, name, text, url } from './values.ts';

const signingSecret = checked((value) =>
  unsetVariable(value) || (value !== '' && z.base64().safeParse(value.replace(/^whsec_/, '')).success)
    ? null
    : 'must be "whsec_" and base64, such as the output of: echo whsec_$(openssl rand -base64 32)',
);

const webhook = z.strictObject({
  id,
  type: z.literal('webhook'),
  url,
  secret: signingSecret,
  botAuthor: name.optional(),
});

const chatwoot = z.strictObject({
  id,
  type: z.literal('chatwoot'),
  url,
  accountId: count,
  botToken: text,
  userToken: text,
  secret: text,
});

const zendesk = z.strictObject({
  id,
  type: z.literal('zendesk'),
  url,
  clientId: text,
  clientSecret: text,
  secret: text,
});

const paymenter = z.strictObject({
  id,
  type: z.literal('paymenter'),
  url,
  apiKey: text,
  botUserId: count,
  poll: duration.prefault('15s').refine((ms) => ms >= 1000, 'must be one second at least'),
});

export const connector = z.discriminatedUnion('type', [webhook, chatwoot, zendesk, paymenter]);

export type ConnectorSettings = z.output<typeof connector>;

export type SettingsOf<Type extends ConnectorSettings['type']> = Extract<ConnectorSettings, { type: Type }>;

/** Empty switches a channel off, so that `${DISCORD_WEBHOOK_URL:-}` can stay in the file. */
const alertUrl = z.union([z.literal(''), z.null(), url]).optional();

export const alerts = z.strictObject({
  discord: alertUrl,
  slack: alertUrl,
  webhook: z.union([alertUrl, z.strictObject({ url, secret: signingSecret.optional() })]),
});
