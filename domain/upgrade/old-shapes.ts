import type {
  Action,
  Batch,
  ConsultAction,
  GuardedCall,
  HandoffAction,
  Preparation,
} from '../model/actions.ts';
import type { DialogueItem, Situation } from '../model/dialogue.ts';
import type { Entry } from '../model/history.ts';
import type { Continuation, ExecutionRecord, Intent, PlanStep } from '../model/intent.ts';
import type { TaskResult } from '../model/tasks.ts';
import type {
  Conversation,
  Draft,
  Ownership,
  Pause,
  Suggesting,
  Team,
  TeamCall,
  Ticket,
} from '../model/ticket.ts';
import type {
  Ending,
  Failure,
  FollowUp,
  Holding,
  Memory,
  MessageRef,
  Moment,
  News,
  PauseRequest,
  PlanProgress,
  Proposal,
  Proposed,
  Run,
  RunStatus,
  Turn,
  TurnState,
  Work,
} from '../model/turn.ts';
import type { Spending } from '../model/usage.ts';
import type { Call, Write } from '../model/writes.ts';

// Schemas 1 and 2, as 0.1.0 and 0.2.0 stored them, told by how they differ from today's.

type Reshaped<Shape, Changes> = Omit<Shape, keyof Changes> & Changes;
type Lacking<Shape, Name extends keyof Shape> = Omit<Shape, Name> & Partial<Pick<Shape, Name>>;

export interface OldTicket
  extends
    Pick<Ticket, 'id' | 'key' | 'sequence' | 'connector' | 'fields' | 'fieldTimes' | 'identity'>,
    Pick<Ticket, 'waiting' | 'outbox' | 'alerts'>,
    Partial<Pick<Ticket, 'dry' | 'shortcut' | 'traces'> & Conversation & Ticket['routing'] & Spending> {
  schemaVersion: 1 | 2;
  needsHuman: boolean;
  teamCalls?: (Omit<TeamCall, 'why'> & { cause: string })[];
  leftInTakeover?: OldMoment & { at: number };
  teamTimes?: Partial<Team>;
  teamActs?: number;
  lastTeammateReplyAt: number | null;
  lastAgent: string | null;
  everAssigned: string[];
  baton: OldOwnership;
  specialists?: { id: string; memory: OldMemory; news: News[] }[];
  intents: OldIntent[];
  suggesting: {
    analysis: Lacking<NonNullable<Suggesting['analysis']>, 'teamActs' | 'unrouted'> | null;
    drafts: Reshaped<Lacking<Draft, 'teamActs'>, { turn: OldTurn }>[];
  };
  executedReplies?: string[];
  beside: Reshaped<
    Ticket['automations'],
    { screening: { taskId: string } | { rules: OldTurn[] } | null; workflows: OldTurn[] }
  >;
  writes?: (Omit<Write, 'turnId' | 'intentId'> & { isWithdrawn?: boolean; mayBeSent?: boolean })[];
}

type OldMoment = Lacking<Moment, 'teamActs'>;

export type OldOwnership =
  | Extract<Ownership, { state: 'idle' | 'routing' | 'taken_over' }>
  | { state: 'working'; turn: OldOwnerTurn }
  | { state: 'paused'; turn: OldOwnerTurn; pause: Pause }
  | { state: 'follow_up'; followUp: OldFollowUp }
  | { state: 'handed_off'; teamActs?: number };

export type OldFollowUp = Reshaped<Lacking<FollowUp, 'said'>, { memory: OldMemory }>;

export interface OldTurn extends Omit<Lacking<TurnState, 'hasMetLimit'>, 'id' | 'run'> {
  role: Turn['role'];
  run: OldRun;
  /** Those that it had begun or proposed. */
  writes: Call[];
  proposed: Reshaped<Lacking<Proposed, 'remarks'>, { actions: OldAction[] }> | null;
  isRerun?: boolean;
}

export interface OldOwnerTurn
  extends OldTurn, Partial<Pick<Holding, 'unused' | 'said' | 'hasLostReply' | 'noticedAfter'>> {
  unanswered: MessageRef[];
  hadApproval: boolean;
  continues: OldFollowUp | null;
  execution: { by: string | null; proposal: OldProposal | null } | null;
}

export type OldRun = Reshaped<
  Lacking<Run, 'earlierCalls' | 'isLastCall' | 'stoppedAtCall'>,
  {
    brief: Lacking<NonNullable<Run['brief']>, 'failedCalls'> | null;
    memory: OldMemory;
    queue: OldAction[];
    status: OldStatus;
  }
>;

export type OldMemory = Reshaped<Lacking<Memory, 'answered' | 'reusable'>, { dialogue: OldDialogueItem[] }>;

type OldDialogueItem =
  | Exclude<DialogueItem, { situation: Situation }>
  | Lacking<Extract<DialogueItem, { role: 'customer' }>, 'situation'>
  | Lacking<Extract<DialogueItem, { role: 'task' }>, 'situation'>;

export type OldStatus =
  | Extract<RunStatus, { is: 'ready' | 'sending' | 'deferred' }>
  | { is: 'ended'; ending: Extract<Ending, { type: 'end' }> | OldEnding }
  | { is: 'busy'; taskId: string; work: OldWork }
  | { is: 'consulting'; consultations: (ConsultAction & { run: OldRun })[]; plan: PlanProgress | null }
  | { is: 'pausing'; request: OldPauseRequest };

export type OldWork =
  | Exclude<Work, { call: unknown }>
  | { kind: 'prepare'; call: OldCall }
  | { kind: 'call'; call: OldCall }
  | { kind: 'judge'; call: OldCall; messageIds: string[] };

export type OldPauseRequest =
  | Exclude<PauseRequest, { call: unknown }>
  | { for: 'confirmation'; text: string; call: OldCall }
  | { for: 'approval'; ref: string; text: string; call: OldCall | null };

export type OldAction = Exclude<Action, { type: 'call' | 'handoff' | 'fail' }> | OldCall | OldEnding;

export type OldEnding = (Omit<HandoffAction, 'why'> | { type: 'fail'; isAlerted?: boolean }) & {
  reason: string;
};

/** One record for every stage. `confirm` is missing until the call has been prepared. */
export interface OldCall extends Lacking<
  Omit<GuardedCall, 'stage'>,
  'guards' | 'elsewhere' | 'knownRepeats'
> {
  confirm?: string | null;
  approval?: Preparation['approval'];
  approvedBy?: string | null;
  isAskedAgain?: boolean;
  batch?: Batch;
}

export type OldIntent = Reshaped<
  Intent,
  {
    execution?: Reshaped<ExecutionRecord, { failure: string | null }>;
    proposal: OldProposal | null;
    continuation: Reshaped<Lacking<Continuation, 'questionId'>, { turn: OldTurn }> | null;
    failedDraft?: OldMoment & { at: number; reason: string };
    step:
      (Pick<PlanStep, 'planId' | 'task' | 'report'> & { executed: boolean; failure?: string | null }) | null;
  }
>;

export type OldProposal = Reshaped<
  Lacking<Proposal, 'teamActs' | 'remarks' | 'at'>,
  { actions: OldAction[]; rest: OldTurn | null }
>;

export type OldResult = { entries?: Entry[] } & (
  | Exclude<TaskResult, { memory: Memory } | Preparation | Failure>
  | { kind: 'failed'; reason: string; isAlerted?: boolean }
  | { kind: 'choose'; actions: OldAction[]; memory: OldMemory; usedMessageIds?: string[] }
  | { kind: 'prepare'; call: OldCall }
);
