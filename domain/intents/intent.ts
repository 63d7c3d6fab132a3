import type { Cause } from '../causes.ts';
import { byId, type Config } from '../config.ts';
import { runsOf, type TurnState } from '../runner/run.ts';
import { type MessageRef, ownerTurn, type Ticket } from '../ticket.ts';
import type { Moment, Proposal } from './proposal.ts';

export const INTENT_KINDS = ['agent', 'plan', 'step'] as const;
export const INTENT_STATES = ['not_executed', 'in_progress', 'terminated'] as const;
export const VISIBILITIES = ['shown', 'hidden', 'soft_deleted'] as const;
export const STEP_PROGRESS = ['open', 'running', 'done', 'failed', 'stopped'] as const;

export type StepProgress = (typeof STEP_PROGRESS)[number];
export type IntentState = (typeof INTENT_STATES)[number];
export type Visibility = (typeof VISIBILITIES)[number];

/** One agent on one ticket: what was recognised, what it proposes, and how far it got. */
export type Intent = AgentIntent | PlanIntent | StepIntent;

interface AnyIntent {
  id: string;
  agent: string;
  state: IntentState;
  /** The ticket's contract when this was made. */
  contract: string | null;
  /** It was made without a contract, and the ticket has had one since. */
  predatesContract: boolean;
  softDeleted: boolean;
  /** The version on which it last began to run. */
  configVersion: number;
  /** The customer messages that its proposal is for. */
  messageIds: string[];
  /** Why its last draft gave no proposal. It counts only while there is none. */
  failedDraft: (Moment & { at: number; why: Cause }) | null;
  /** The last proposal that a teammate had carried out. */
  execution: ExecutionRecord | null;
}

export interface ExecutionRecord {
  /** It stays `running` if its turn was stopped. The intent's view shows that as `stopped`. */
  state: 'running' | 'done' | 'failed';
  by: string | null;
  reply: string | null;
  isEdited: boolean;
  effects: string[];
  failure: Cause | null;
}

interface AgentIntent extends AnyIntent {
  kind: 'agent';
  /** What a teammate may execute. */
  proposal: Proposal | null;
  continuation: Continuation | null;
  step: null;
}

interface PlanIntent extends AnyIntent {
  kind: 'plan';
  /** Set while the plan is suggested. It has no actions, and only says whether the plan is outdated. */
  proposal: Proposal | null;
  continuation: null;
  step: null;
}

export interface StepIntent extends AnyIntent {
  kind: 'step';
  proposal: null;
  continuation: null;
  step: PlanStep;
}

export interface PlanStep {
  planId: string;
  task: string;
  /** How far its last try got. */
  progress: StepProgress;
  report: string | null;
  /** Why that try failed, or was stopped. */
  failure: Cause | null;
  /** What all its tries have changed, or may have. Null while there is no record of that. */
  changes: { tool: string; isDone: boolean }[] | null;
}

/** Where a suggesting agent's executed proposal left off. Its next proposal is drafted from here. */
export interface Continuation {
  turn: TurnState;
  executedAt: number;
  /** The action that carried its last reply. */
  questionId: string | null;
  /** What the customer has written since. */
  messages: MessageRef[];
}

/** Hiding is derived, so neither a change of contract nor an agent's deletion has to rewrite intents. */
export function visibilityOf(config: Config, ticket: Ticket, intent: Intent): Visibility {
  if (intent.softDeleted) return 'soft_deleted';
  const isOnContract = intent.contract === ticket.fields.contract && !intent.predatesContract;
  return isOnContract && byId(config.agents, intent.agent) ? 'shown' : 'hidden';
}

export function shownIntents({ config, ticket }: { config: Config; ticket: Ticket }): Intent[] {
  return ticket.intents.filter((intent) => visibilityOf(config, ticket, intent) === 'shown');
}

export function isOpen({ state, softDeleted }: Intent): boolean {
  return state !== 'terminated' && !softDeleted;
}

/** The one open intent or plan that an agent can have. The steps that name it do not count. */
export function openIntentOf(scope: { config: Config; ticket: Ticket }, agent: string): Intent | undefined {
  return shownIntents(scope).find((each) => each.agent === agent && each.kind !== 'step' && isOpen(each));
}

/** It waits for a teammate, unlike the intent of an owner or a specialist at work. */
export function isSuggestion({ state, proposal, continuation }: Intent): boolean {
  return state === 'not_executed' || proposal !== null || continuation !== null;
}

export function stepsOf({ intents }: Ticket, plan: Intent): StepIntent[] {
  return intents.filter((intent) => intent.kind === 'step').filter(({ step }) => step.planId === plan.id);
}

export function isInSuggestedPlan({ intents }: Ticket, { step }: Intent): boolean {
  const plan = byId(intents, step?.planId ?? '');
  return plan !== undefined && isOpen(plan) && plan.proposal !== null;
}

/** The intent of whatever holds the baton. */
export function holderIntentId(ticket: Ticket): string | null {
  const { baton } = ticket;
  return baton.state === 'follow_up' ? baton.followUp.intentId : (ownerTurn(ticket)?.run.intentId ?? null);
}

/** The holder's intent, and those of its specialists that have yet to report. */
export function intentsAtWork(ticket: Ticket): Intent[] {
  const turn = ownerTurn(ticket);
  const running = turn ? runsOf(turn).filter(({ status }) => status.is !== 'ended') : [];
  const ids = [holderIntentId(ticket), ...running.map(({ intentId }) => intentId)];
  return ticket.intents.filter(({ id }) => ids.includes(id));
}

/** Whether the agent was deleted since the intent began to run, even if it has been added again. */
export function lostItsAgent(config: Config, { agent, configVersion }: Intent): boolean {
  return (byId(config.agents, agent)?.presentSince ?? Infinity) > configVersion;
}

/** Why the run that has this intent may not go on, if that is so. */
export function whyDiscontinued(config: Config, ticket: Ticket, intentId: string | null): Cause | null {
  if (intentId === null) return null;
  const intent = byId(ticket.intents, intentId);
  if (intent?.softDeleted) return { code: 'intent_removed' };
  if (intent && lostItsAgent(config, intent)) return { code: 'deleted', agent: intent.agent };
  return intent && visibilityOf(config, ticket, intent) === 'shown' ? null : { code: 'contract_changed' };
}
