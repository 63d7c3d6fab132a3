import { byId, type Config } from '../config.ts';
import type { JsonObject } from '../json.ts';
import type { Ticket } from '../ticket.ts';
import { type Intent, intentsAtWork, lostItsAgent, type Visibility, visibilityOf } from './intent.ts';
import { effectsOf, isStale, type Proposal, replyOf } from './proposal.ts';

export interface IntentView extends Pick<Intent, 'id' | 'kind' | 'agent' | 'state' | 'contract'> {
  visibility: Visibility;
  planId: string | null;
  /** A step's task, and whether it was begun. */
  task: string | null;
  executed: boolean | null;
  proposal: ProposalView | null;
}

export interface ProposalView {
  id: string;
  reply: string | null;
  calls: { tool: string; args: JsonObject }[];
  /** Everything but the reply, in words. */
  effects: string[];
  /** The customer has written since. */
  stale: boolean;
}

/** Every intent, oldest first, under the latest configuration, which the ticket need not have met yet. */
export function intentViews(config: Config, ticket: Ticket): IntentView[] {
  const stopped = intentsAtWork(ticket).filter((intent) => lostItsAgent(config, intent));
  return ticket.intents.map((intent) => {
    const { id, kind, agent, state, contract, step, proposal } = intent;
    const visibility = visibilityOf(config, ticket, intent);
    const plan = step && byId(ticket.intents, step.planId);
    const hasPlan = plan && (visibility !== 'shown' || visibilityOf(config, ticket, plan) === 'shown');
    return {
      id,
      kind,
      agent,
      state: stopped.includes(intent) ? 'terminated' : state,
      visibility,
      contract,
      planId: hasPlan ? plan.id : null,
      task: step?.task ?? null,
      executed: step?.executed ?? null,
      proposal: proposal && proposalView(ticket, proposal),
    };
  });
}

function proposalView(ticket: Ticket, proposal: Proposal): ProposalView {
  return {
    id: proposal.id,
    reply: replyOf(proposal),
    calls: proposal.actions
      .filter((action) => action.type === 'call')
      .map(({ tool, args }) => ({ tool, args })),
    effects: effectsOf(proposal),
    stale: isStale(ticket, proposal),
  };
}
