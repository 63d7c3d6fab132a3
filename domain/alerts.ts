import type { Cause } from './causes.ts';
import type { Limit, Occasion } from './limits.ts';
import { alertText } from './reasons.ts';
import { nextId, type Transition } from './world.ts';

// Alerts go to the team's own channels, such as Slack, and never to the helpdesk.

const MAX_ALERTS = 20;

export interface Alert {
  id: string;
  channel: string;
  cause: string;
  once?: Occasion | undefined;
}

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
