import type { TakeoverEvent } from '../events.ts';
import { callsTeam, isAssignment } from '../outbox.ts';
import { ownerOf, type Pause, type TeamTimes, type Ticket } from '../ticket.ts';
import { nextId, nextSequence, record, type Transition } from '../world.ts';
import { leaveToTeam } from './endings.ts';
import { letOwnersStart, stepIn, writtenUpTo } from './team.ts';

// A teammate takes the ticket, or gives it back, without a word to the customer.

const TOOK_OVER = 'a teammate took over';
/** How far a helpdesk's clock may be ahead of ours. */
const CLOCK_SKEW_MS = 2000;

export function applyTakeoverEvent(transition: Transition, { type, id, at, by }: TakeoverEvent): void {
  const actedAt = Math.min(at, transition.now);
  const isLate =
    type === 'ticket.taken_over'
      ? !takeOver(transition, actedAt, by ?? null)
      : !handBack(transition, actedAt, by ?? null);
  if (isLate) record(transition, { type: 'refused', eventId: id, reason: 'The team has acted since.' });
}

/** For a helpdesk that reports a move into the team's queue, but not who made it. */
export function noteMoveToTeam({ ticket, now }: Transition, at: number): void {
  ticket.teamTimes = withLatest(ticket, 'movedAt', Math.min(at, now));
}

/**
 * Some helpdesks have no takeover event. There a takeover is a move into the team's queue that Baton did not
 * make, together with an assignee. The two may be reported in either order.
 */
export function inferTakeover(transition: Transition): void {
  const { ticket } = transition;
  const { movedAt, takenOverAt = -Infinity, calledAt = -Infinity, assignedAt } = ticket.teamTimes ?? {};
  const { assignee } = ticket.fields;
  if (movedAt === undefined || movedAt <= takenOverAt || assignee === null) return;
  const isOwnMove =
    calledAt > returnedAt(ticket) ||
    movedAt <= (assignedAt ?? -Infinity) + CLOCK_SKEW_MS ||
    ticket.outbox.some((delivery) => callsTeam(delivery) || isAssignment(delivery));
  if (!isOwnMove) takeOver(transition, movedAt, assignee);
}

/** Returns false, and does nothing, if the ticket has been handed back or resolved since `at`. */
function takeOver(transition: Transition, at: number, by: string | null): boolean {
  const { ticket, config, now } = transition;
  if (at < returnedAt(ticket)) return false;
  ticket.teamTimes = withLatest(ticket, 'takenOverAt', at);
  record(transition, { type: 'taken_over', by });
  const owner = ownerOf(ticket);
  stepIn(transition, TOOK_OVER);
  if (ticket.baton.state !== 'taken_over') {
    const pause: Pause = {
      id: nextId(transition),
      reason: 'takeover',
      openedAt: now,
      openedSequence: nextSequence(transition),
      shownAt: null,
      until: now + config.policy.pauseLimit,
    };
    ticket.baton = { state: 'taken_over', owner, pause };
  }
  const left = ticket.waiting.filter(writtenUpTo(at));
  const { lastMessage, teamActs } = ticket;
  if (left[0])
    ticket.leftInTakeover = { at: left[0].arrivedAt, lastMessageId: lastMessage?.id ?? null, teamActs };
  leaveToTeam(transition, left, TOOK_OVER);
  return true;
}

/** Returns false if a teammate has replied or taken over since `at`, so that the ticket stays with them. */
function handBack(transition: Transition, at: number, by: string | null): boolean {
  const { ticket } = transition;
  ticket.teamTimes = withLatest(ticket, 'handedBackAt', at);
  const { takenOverAt = -Infinity } = ticket.teamTimes;
  if (at < Math.max(takenOverAt, ticket.lastTeammateReplyAt ?? -Infinity)) return false;
  record(transition, { type: 'handed_back', by });
  letOwnersStart(transition);
  return true;
}

/** When the ticket last left the team's queue. */
function returnedAt({ teamTimes, resolvedAt }: Ticket): number {
  return Math.max(teamTimes?.handedBackAt ?? -Infinity, resolvedAt ?? -Infinity);
}

function withLatest({ teamTimes }: Ticket, name: keyof TeamTimes, at: number): TeamTimes {
  return { ...teamTimes, [name]: Math.max(at, teamTimes?.[name] ?? at) };
}
