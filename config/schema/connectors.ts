import { z } from 'zod';
import { unsetVariable } from '../placeholders.ts';
import { checked, id, name, url } from './values.ts';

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

export const connector = z.discriminatedUnion('type', [webhook]);

export type ConnectorSettings = z.output<typeof connector>;

/** Empty switches a channel off, so that `${DISCORD_WEBHOOK_URL:-}` can stay in the file. */
const alertUrl = z.union([z.literal(''), z.null(), url]).optional();

export const alerts = z.strictObject({
  discord: alertUrl,
  slack: alertUrl,
  webhook: z.union([alertUrl, z.strictObject({ url, secret: signingSecret.optional() })]),
});
