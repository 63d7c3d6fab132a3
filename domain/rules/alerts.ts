import type { Cause } from '../model/causes.ts';
import type { Alert } from '../model/outbox.ts';
import type { Limit } from '../model/tasks.ts';
import type { TeamCall } from '../model/ticket.ts';
import { alertText } from '../wording/reasons.ts';
import { nextId, type Transition } from './world.ts';

// Alerts go to the team's own channels, such as Slack, and never to the helpdesk.

const MAX_ALERTS = 20;

export function alert(transition: Transition, what: string, why?: Cause): void {
  queue(transition, { cause: why ? alertText(what, why) : what });
}

export function alertOfLimit(transition: Transition, { alert: cause, once }: Limit): void {
  if (!transition.ticket.alerts.some((each) => each.once?.key === once.key))
    queue(transition, { cause, once });
}

function queue(transition: Transition, content: Pick<Alert, 'cause' | 'once'>): void {
  const { ticket, config } = transition;
  if (ticket.dry) return;
  for (const channel of config.alertChannels)
    if (ticket.alerts.length < MAX_ALERTS)
      ticket.alerts.push({ id: nextId(transition), channel, ...content });
}

/** Puts the ticket in Baton's own queue. Unlike `needHuman`, it tells the helpdesk nothing. */
export function flagForTeam(
  { ticket: { team }, now }: Transition,
  reason: TeamCall['reason'],
  why: Cause,
): void {
  const at = team.calls.find((call) => call.reason === reason)?.at ?? now;
  team.calls = [...team.calls.filter((call) => call.reason !== reason), { reason, at, why }];
}
