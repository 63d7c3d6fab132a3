import type { Cause } from './causes.ts';
import type { MessageRef, Moment, Proposal, TurnState } from './turn.ts';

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

export function isOpen({ state, softDeleted }: Intent): boolean {
  return state !== 'terminated' && !softDeleted;
}

/** It waits for a teammate, unlike the intent of an owner or a specialist at work. */
export function isSuggestion({ state, proposal, continuation }: Intent): boolean {
  return state === 'not_executed' || proposal !== null || continuation !== null;
}
