import type { Config } from '../config.ts';
import type { Message } from '../events.ts';
import type { Entry } from '../history.ts';
import type { Ticket } from '../ticket.ts';

/** What a standing is made from. The ticket says how things are, and the rest only how that came about. */
export interface TicketFacts {
  config: Config;
  ticket: Ticket;
  changedAt: number;
  /** The latest entries and messages, oldest first. */
  history: Entry[];
  messages: Message[];
  /** Set while a model or tool is down or busy. */
  outage: { reason: string; since: number; tries: number } | null;
}
