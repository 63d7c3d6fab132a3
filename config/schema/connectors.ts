import { z } from 'zod';
import type { ConnectorDefinition } from '../../connectors/connector.ts';
import { unsetVariable } from '../placeholders.ts';
import { checked, flag, id, url } from './values.ts';

export const signingSecret = checked((value) =>
  unsetVariable(value) || (value !== '' && z.base64().safeParse(value.replace(/^whsec_/, '')).success)
    ? null
    : 'must be "whsec_" and base64, such as the output of: echo whsec_$(openssl rand -base64 32)',
);

/** An entry of `connectors`. Its other keys are those of its type. */
export interface ConnectorSettings extends Record<string, unknown> {
  id: string;
  type: string;
  trustSenders?: boolean | undefined;
}

const connectorId = id.describe(
  'The first part of the ids of its tickets, such as `cw` in `cw:77`. Do not rename it.',
);

const trustSenders = flag
  .optional()
  .describe(
    'You vouch that its senders are who they say, so every customer counts as verified, with their address.',
  );

export function connectorOf(definitions: ConnectorDefinition[]): z.ZodType<ConnectorSettings> {
  const [first, ...others] = definitions.map(({ type, settings }) =>
    settings
      ? z.strictObject({ ...settings, id: connectorId, type: z.literal(type), trustSenders })
      : z.looseObject({ id: connectorId, type: z.literal(type), trustSenders }),
  );
  const error = `must be one of ${definitions.map(({ type }) => type).join(', ')}, or come from the plugins file`;
  return first
    ? z.discriminatedUnion('type', [first, ...others], { error })
    : z.never('no connector is installed');
}

/** Empty switches a channel off, so that `${DISCORD_WEBHOOK_URL:-}` can stay in the file. */
const alertUrl = z.union([z.literal(''), z.null(), url]).optional();

export const alerts = z.strictObject({
  discord: alertUrl.describe('The URL of a Discord webhook.'),
  slack: alertUrl.describe('The URL of a Slack incoming webhook.'),
  webhook: z
    .union([alertUrl, z.strictObject({ url, secret: signingSecret.optional() })])
    .describe('A URL of your own. With a `secret`, each request is signed as Standard Webhooks describes.'),
});
