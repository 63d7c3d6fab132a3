import { type Config, describeTarget } from '../config.ts';
import { reasonOf } from '../reasons.ts';
import type { Action } from '../runner/actions.ts';
import { haveGuardsChanged } from '../runner/guards.ts';
import { pausingRun, type TurnState } from '../runner/run.ts';
import { momentOf, type Ticket } from '../ticket.ts';

/** What an agent would do, worked out without doing it. */
export interface Proposal extends Moment {
  /** Changes with the content, so that a teammate can execute the very draft that they read. */
  id: string;
  actions: Action[];
  /** What an owner would have paused for. Executing approves these. */
  approvals: string[];
  /** What the teammate should know about what was done before. */
  remarks: string[];
  /** Since when a teammate could have executed it, or the proposal that it updates. */
  at: number;
  /** The turn as it stands after these actions. Null for a plan. */
  rest: TurnState | null;
}

/** A point in the conversation. It has passed once the customer or the team has spoken again. */
export interface Moment {
  lastMessageId: string | null;
  teamActs: number;
}

/** The customer has written since it was drafted. */
export function missesMessage(ticket: Ticket, { lastMessageId }: Moment): boolean {
  return lastMessageId !== momentOf(ticket).lastMessageId;
}

/** Why it may no longer be executed, if that is so. */
export function whyOutdated(config: Config, ticket: Ticket, proposal: Proposal): string | null {
  if (missesMessage(ticket, proposal)) return 'It is older than the latest customer message.';
  if (proposal.teamActs !== ticket.team.acts)
    return 'A teammate has replied since, or the ticket was resolved.';
  const changed = proposal.actions
    .filter((action) => 'stage' in action)
    .find((call) => haveGuardsChanged(config, call));
  return changed ? `The tool ${changed.tool} has changed since.` : null;
}

/** The question with which a proposal ends, after its actions. */
export function questionOf({ rest }: Pick<Proposal, 'rest'>): string | null {
  const request = rest && pausingRun(rest)?.request;
  return request?.for === 'answer' || request?.for === 'confirmation' ? request.text : null;
}

/** Everything that the customer would read. */
export function replyOf(proposal: Proposal): string | null {
  const texts = proposal.actions.map((action) =>
    action.type === 'reply' ? action.text : action.type === 'handoff' ? action.notice : null,
  );
  return [...texts, questionOf(proposal)].filter(Boolean).join('\n\n') || null;
}

/** What a proposal does besides writing to the customer, a line for each. */
export function effectsOf({ actions, approvals, remarks }: Proposal): string[] {
  return [...actions.flatMap(describeEffect), ...approvals.map((text) => `Approve: ${text}`), ...remarks];
}

export function describeEffect(action: Action): string[] {
  switch (action.type) {
    case 'call':
      return [`Call ${action.tool} with ${JSON.stringify(action.args)}`];
    case 'tag':
      return [`Tag the ticket ${action.tags.join(', ')}`];
    case 'set':
      return [`Set ${JSON.stringify(action.fields)}`];
    case 'note':
      return [`Add the note: ${action.text}`];
    case 'resolve':
      return ['Resolve the ticket'];
    case 'handoff':
      return [`Hand off to ${action.to ? describeTarget(action.to) : 'the team'}: ${reasonOf(action.why)}`];
    default:
      return [];
  }
}
