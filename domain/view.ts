import type { Actor } from './config.ts';
import type { Fields } from './events.ts';
import type { JsonObject } from './json.ts';
import { pausingRun } from './runner/run.ts';
import { idsOf, needsHuman, ownerOf, type Pause, type Ticket } from './ticket.ts';
import { type Usage, usageOf } from './usage.ts';

export const STATES = ['idle', 'working', 'paused', 'follow_up', 'taken_over', 'handed_off'] as const;

export type State = (typeof STATES)[number];

/** A ticket as people and programs see it. */
export interface TicketSummary extends Fields {
  id: string;
  state: State;
  owner: Actor | null;
  activeAgent: string | null;
  lastAgent: string | null;
  pause: PauseView | null;
  followUpUntil: string | null;
  needsHuman: boolean;
  connector: string | null;
  dry: boolean;
  identity: JsonObject | null;
  tokens: number;
  usage: Usage;
}

interface PauseView {
  id: string;
  reason: Pause['reason'];
  until: string;
  /** The question, or what is to be approved. */
  text: string | null;
  heldMessageIds: string[];
}

export function stateOf({ baton, waiting }: Ticket): State {
  if (baton.state === 'routing') return 'working';
  // Messages that wait for rules or for a burst to end are already being dealt with.
  return waiting.length > 0 && !('pause' in baton) ? 'working' : baton.state;
}

export function summarize(ticket: Ticket): TicketSummary {
  const { baton } = ticket;
  const owner = ownerOf(ticket);
  return {
    id: ticket.id,
    state: stateOf(ticket),
    owner,
    activeAgent: owner?.kind === 'agent' && baton.state !== 'follow_up' ? owner.id : null,
    lastAgent: ticket.routing.agents.at(-1) ?? null,
    pause: pauseView(ticket),
    followUpUntil: baton.state === 'follow_up' ? new Date(baton.followUp.until).toISOString() : null,
    needsHuman: needsHuman(ticket),
    ...ticket.fields,
    connector: ticket.connector?.id ?? null,
    dry: ticket.dry,
    identity: ticket.identity,
    tokens: ticket.spent.tokens,
    usage: usageOf(ticket.spent),
  };
}

function pauseView({ baton, waiting }: Ticket): PauseView | null {
  if (!('pause' in baton)) return null;
  const { id, reason, until } = baton.pause;
  const request = baton.state === 'paused' ? pausingRun(baton.turn)?.request : undefined;
  const text = request && 'text' in request ? request.text : null;
  return { id, reason, until: new Date(until).toISOString(), text, heldMessageIds: idsOf(waiting) };
}
