import { type Client, Connection } from '@temporalio/client';
import type { Logger } from 'pino';
import { SEARCH_ATTRIBUTES } from '../workflows/contract.ts';

/** Temporal's `IndexedValueType`. */
const WIRE_TYPES = { KEYWORD: 2, BOOL: 5 };

/** Registers what the namespace lacks, and says whether tickets can use their search attributes. */
export async function registerSearchAttributes(client: Client, log: Logger): Promise<boolean> {
  const { namespace } = client.options;
  const keys = Object.values(SEARCH_ATTRIBUTES);
  if (await areUsable(client)) return true;
  try {
    const { connection } = client;
    if (!(connection instanceof Connection)) throw new Error('this connection has no operator service');
    const searchAttributes = Object.fromEntries(keys.map(({ name, type }) => [name, WIRE_TYPES[type]]));
    await connection.operatorService.addSearchAttributes({ namespace, searchAttributes });
    return true;
  } catch (error) {
    // Another worker may have been quicker.
    if (await areUsable(client)) return true;
    const wanted = keys.map(({ name, type }) => `${name} (${type})`).join(', ');
    log.warn(
      `Search attributes could not be registered in the namespace ${namespace} (${String(error)}). Tickets work, ` +
        `but Temporal Web cannot filter them. Have an administrator add ${wanted}, then restart the workers.`,
    );
    return false;
  }
}

/** A query tells, where Temporal Cloud does not let a worker list them. */
function areUsable(client: Client): Promise<boolean> {
  const query = Object.values(SEARCH_ATTRIBUTES).map(({ name }) => `${name} IS NOT NULL`);
  return client.workflow.count(['WorkflowId = "-"', ...query].join(' AND ')).then(
    () => true,
    () => false,
  );
}
