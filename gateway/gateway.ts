import { KnownSettings } from '../client/known-settings.ts';
import type { Handler } from '../plumbing/listen.ts';
import { createApp } from './app.ts';
import type { GatewayOptions, GatewayParts } from './context.ts';
import { checkOidcOptions } from './oidc-options.ts';
import { EventSender } from './sender.ts';

export async function openGateway(
  parts: GatewayParts,
  options: GatewayOptions,
): Promise<{ fetch: Handler; close: () => Promise<void> }> {
  const { tokens = {} } = options;
  const oidc = options.oidc ? checkOidcOptions(options.oidc) : null;
  const sender = new EventSender(parts.temporal, parts.store, parts.log);
  const knownSettings = new KnownSettings(parts.store.configs, parts.log);
  // Read now, so that events can be taken even if Postgres goes down before the first one.
  await knownSettings.read();
  const app = createApp({ ...parts, ...options, tokens, oidc, sender, knownSettings });
  return { fetch: async (request) => app.fetch(request), close: () => sender.close() };
}
