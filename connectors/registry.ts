import { unsetVariable } from '../config/placeholders.ts';
import type { ConnectorSettings } from '../config/schema/connectors.ts';
import type { Connector } from './connector.ts';
import { RemoteError } from './http.ts';
import { webhookConnector } from './webhook/connector.ts';

export function connectorFor(settings: ConnectorSettings): Connector {
  requireResolved(settings, `The connector ${settings.id}`);
  return webhookConnector(settings);
}

/** A placeholder that is still there must not be taken for the URL or the secret itself. */
export function requireResolved(settings: unknown, user: string): void {
  const variable = unsetVariable(settings);
  if (variable)
    throw new RemoteError(`${user} needs the environment variable ${variable}`, { lasting: true });
}
