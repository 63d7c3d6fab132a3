import { alert } from './alerts.ts';
import type { Cause } from './causes.ts';
import { needHuman } from './needs-human.ts';
import { leaveToTeam } from './ownership/endings.ts';
import { reasonOf } from './reasons.ts';
import { nextId, record, type Transition } from './world.ts';

// Before a ticket's first customer message is dealt with, the ticket reads what its helpdesk already has.

export function beginCatchUp(transition: Transition): void {
  const { connector, conversation } = transition.ticket;
  if (transition.config.readableConnectors.includes(connector?.id ?? ''))
    conversation.catchUp.taskId = nextId(transition);
}

export function finishCatchUp(transition: Transition, failure: Cause | null): void {
  const { ticket } = transition;
  const { catchUp } = ticket.conversation;
  catchUp.taskId = null;
  catchUp.isDone ||= failure === null;
  if (failure === null) return;
  const why: Cause = { code: 'not_caught_up', why: failure };
  record(transition, { type: 'refused', eventId: null, reason: reasonOf(why) });
  // Without the conversation, an agent might talk over a teammate. The next message tries to read it again.
  if (!catchUp.isDone) leaveToTeam(transition, ticket.waiting, why);
  needHuman(transition, 'failure', why);
  alert(transition, 'The conversation could not be read', failure);
}
