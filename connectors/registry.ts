import { requireResolved } from '../config/placeholders.ts';
import type { Installed } from '../config/plugins.ts';
import type { ConnectorSettings } from '../config/schema/connectors.ts';
import { masked, type Redaction } from '../domain/redaction/mask.ts';
import { connectorMemory } from '../store/connector-memory.ts';
import type { Database } from '../store/database.ts';
import { chatwoot } from './chatwoot/connector.ts';
import type { Connector, ConnectorDefinition } from './connector.ts';
import { email } from './email/connector.ts';
import { paymenter } from './paymenter/connector.ts';
import { webhook } from './webhook/connector.ts';
import { zendesk } from './zendesk/connector.ts';

export const BUILT_IN_CONNECTORS: ConnectorDefinition[] = [webhook, chatwoot, zendesk, paymenter, email];

export function connectorFor(
  settings: ConnectorSettings,
  plugins: Installed,
  db?: Database,
  redact?: Redaction[],
): Connector {
  requireResolved(settings, `The connector ${settings.id}`);
  return uncheckedConnectorFor(settings, plugins, db, redact);
}

/** Like `connectorFor`, but its settings may still hold placeholders that have no value. */
export function uncheckedConnectorFor(
  settings: ConnectorSettings,
  plugins: Installed,
  db?: Database,
  redact: Redaction[] = [],
): Connector {
  function database(): Database {
    if (!db) throw new Error('A connector has no memory while it is checked.');
    return db;
  }
  const memory = connectorMemory(database, settings.id);
  return definitionOf(settings, plugins).create(settings, memory, (text) => masked(text, redact));
}

export function definitionOf({ type }: ConnectorSettings, { connectors }: Installed): ConnectorDefinition {
  const definition = connectors.find((each) => each.type === type);
  if (!definition) throw new Error(`There is no connector of the type ${type}`);
  return definition;
}
