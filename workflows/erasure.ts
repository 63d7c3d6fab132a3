import { continueAsNew, proxyActivities, setHandler } from '@temporalio/workflow';
import { type ErasureActivities, erasureSignal } from './contract.ts';

/** Retried for as long as it takes. */
const { terminateTicket, deleteRuns, deleteRows } = proxyActivities<ErasureActivities>({
  startToCloseTimeout: '15m',
  heartbeatTimeout: '5s',
  retry: { initialInterval: '500ms', backoffCoefficient: 1.5, maximumInterval: '10s' },
});

/** Removes a ticket that has a tombstone. This history outlives the ticket, so it knows only the hash. */
export async function erasure(hash: string): Promise<void> {
  let isRequestedAgain = false;
  setHandler(erasureSignal, () => void (isRequestedAgain = true));
  // The signal that started this run has just been handled, and asks for no second pass.
  isRequestedAgain = false;

  const requests = await terminateTicket(hash);
  await deleteRuns(hash);
  const isFinished = await deleteRows(hash, requests);

  // A request since the first step may stand for a run that started too late to be seen.
  if (!isFinished || isRequestedAgain) await continueAsNew<typeof erasure>(hash);
}
