import { type Draft, nextId, record } from './draft.ts';
import { alert, needHuman } from './outbox.ts';
import { leaveToTeam } from './ownership/endings.ts';

// Before a ticket's first customer message is dealt with, the ticket reads what its helpdesk already has.

export function beginCatchUp(draft: Draft): void {
  const { connector, catchUp } = draft.ticket;
  if (draft.config.readableConnectors.includes(connector?.id ?? '')) catchUp.taskId = nextId(draft);
}

export function finishCatchUp(draft: Draft, failure: string | null): void {
  const { ticket } = draft;
  const { catchUp } = ticket;
  catchUp.taskId = null;
  catchUp.isDone ||= failure === null;
  if (failure === null) return;
  const reason = `The conversation could not be read: ${failure}`;
  record(draft, { type: 'refused', eventId: null, reason });
  // A teammate may be in the middle of it. The next message tries again.
  if (!catchUp.isDone) leaveToTeam(draft, ticket.waiting, reason);
  needHuman(draft);
  alert(draft, reason);
}
