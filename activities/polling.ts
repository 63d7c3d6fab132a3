import { ApplicationFailure } from '@temporalio/common';
import { lastSaidIn } from '../client/known-settings.ts';
import { signalTicket } from '../client/temporal.ts';
import { connectorFor } from '../connectors/registry.ts';
import { salvaged } from '../connectors/salvage.ts';
import { byId } from '../domain/config.ts';
import { sameJson } from '../domain/json.ts';
import { framesOf, summarizeFailure } from '../plumbing/http.ts';
import { loadCursor, saveCursor } from '../store/cursors.ts';
import { isErased } from '../store/tombstones.ts';
import { pollScheduleId } from '../workflows/contract.ts';
import { withHeartbeats } from './heartbeats.ts';
import type { Services } from './services.ts';

/** The cursor moves only once Temporal has every event. After a crash they are sent again, and count once. */
export async function pollConnector(services: Services, connectorId: string): Promise<void> {
  const { store, temporal, taskQueue, log } = services;
  const config = await store.configs.latest();
  const settings = byId(config.connectors, connectorId);
  try {
    const source = settings && connectorFor(settings, config.plugins, store.db, config.policy.redact).source;
    if (!source || !('poll' in source))
      return await temporal.schedule.getHandle(pollScheduleId(taskQueue, connectorId)).delete();
    await withHeartbeats(async () => {
      const before = await loadCursor(store.db, connectorId);
      const { inbound, cursor } = await source.poll(before);
      // A poll can take minutes, in which the policy may have changed.
      const masking = { kinds: (await store.configs.latest()).policy.redact, lastSaid: lastSaidIn(store.db) };
      for (const { ticketId, event } of inbound) {
        if (!(await isErased(store.db, ticketId)))
          await signalTicket(temporal, taskQueue, ticketId, salvaged(event), masking);
      }
      if (!sameJson(before, cursor)) await saveCursor(store.db, connectorId, cursor);
    });
  } catch (error) {
    const message = summarizeFailure(error, config.secrets);
    log.warn(
      { connector: connectorId, reason: message, stack: framesOf(error) },
      'A helpdesk could not be polled',
    );
    throw ApplicationFailure.create({ message, category: 'BENIGN' });
  }
}
