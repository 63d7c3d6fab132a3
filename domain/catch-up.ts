import { alert } from './alerts.ts';
import { needHuman } from './needs-human.ts';
import { leaveToTeam } from './ownership/endings.ts';
import { nextId, record, type Transition } from './world.ts';

// Before a ticket's first customer message is dealt with, the ticket reads what its helpdesk already has.

export function beginCatchUp(transition: Transition): void {
  const { connector, conversation } = transition.ticket;
  if (transition.config.readableConnectors.includes(connector?.id ?? ''))
    conversation.catchUp.taskId = nextId(transition);
}

export function finishCatchUp(transition: Transition, failure: string | null): void {
  const { ticket } = transition;
  const { catchUp } = ticket.conversation;
  catchUp.taskId = null;
  catchUp.isDone ||= failure === null;
  if (failure === null) return;
  const reason = `The conversation could not be read: ${failure}`;
  record(transition, { type: 'refused', eventId: null, reason });
  // Without the conversation, an agent might talk over a teammate. The next message tries to read it again.
  if (!catchUp.isDone) leaveToTeam(transition, ticket.waiting, reason);
  needHuman(transition, 'failure', reason);
  alert(transition, 'The conversation could not be read', failure);
}
