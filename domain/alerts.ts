import { alertText } from './alert-text.ts';
import { nextId, type Transition } from './world.ts';

// Alerts go to the team's own channels, such as Slack, and never to the helpdesk.

const MAX_ALERTS = 20;

export interface Alert {
  id: string;
  channel: string;
  cause: string;
}

/** `failure` may quote a customer, so `alertText` passes on only the parts of it that Baton wrote itself. */
export function alert(transition: Transition, what: string, failure?: string): void {
  const cause = failure === undefined ? what : alertText(what, failure, transition.config);
  for (const channel of transition.config.alertChannels) {
    if (transition.ticket.alerts.length < MAX_ALERTS)
      transition.ticket.alerts.push({ id: nextId(transition), channel, cause });
  }
}
