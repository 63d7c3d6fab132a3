import { type Cause, faultIn } from '../causes.ts';
import type { Actor, AskStep, Config, Step } from '../config.ts';
import type { Proposal } from '../intents/proposal.ts';
import type { JsonObject } from '../json.ts';
import type { Sender } from '../outbox.ts';
import { reasonOf } from '../reasons.ts';
import type { FollowUp, MessageRef } from '../ticket.ts';
import { nextId, record, type Transition } from '../world.ts';
import type {
  Action,
  Approving,
  CallAction,
  Confirming,
  ConsultAction,
  Failed,
  GuardedCall,
  HandoffAction,
  Outcome,
  PlannedStep,
  Sending,
} from './actions.ts';
import type { DialogueItem } from './dialogue.ts';

// A turn is one stretch of work on a ticket, from its start to its ending. A run is one actor's part in it: a
// turn has a run of its own, and one more for each specialist that is being consulted.

/** One piece of work, its pauses and consultations included, on one configuration version. */
export type Turn = OwnerTurn | DraftTurn | AutomationTurn;

/** A turn that holds the baton: an owner's, or the execution of what a teammate accepted. */
export type OwnerTurn = TurnState &
  Holding &
  ({ role: 'owner'; execution: null } | { role: 'execution'; execution: Execution });

/** It runs beside the owner and has no side effects. `proposed` collects them. */
export interface DraftTurn extends TurnState {
  role: 'proposal';
  proposed: Proposed;
  /** A re-run or a reset asked for it, and not the customer. */
  isRerun: boolean;
}

export interface AutomationTurn extends TurnState {
  role: 'automation';
  proposed: null;
}

/** What a turn has in any role. It keeps this from a draft to its execution, and on to what follows. */
export interface TurnState {
  id: string;
  configVersion: number;
  run: Run;
  /** The customer messages that it was given. */
  messageIds: string[];
  replied: boolean;
  resolves: boolean;
  /** It made the ticket human-only itself, and may still finish what it is doing. */
  madeHumanOnly: boolean;
  /** A limit kept one of its runs from calling a model. That has its own alert, so the turn's failure needs none. */
  hasMetLimit: boolean;
}

export interface Holding {
  proposed: null;
  /** The helpdesk took a reply, and could not send it. */
  hasLostReply: boolean;
  /** Messages given to the owner since its last delivered reply. They are passed on if it is stopped. */
  unanswered: MessageRef[];
  /** Messages that a procedure was given and has not taken as an answer. Its replies do not answer them. */
  unused: MessageRef[];
  /** The follow-up that this turn continues, which stays as it was unless the agent replies. */
  continues: FollowUp | null;
  hadApproval: boolean;
  /** How many messages it had been given when it last sent the approval notice. */
  noticedAfter: number | null;
  /** The replies that a procedure has sent in this turn. */
  said: string[];
}

/** Who had it executed, and what. The proposal is null for a plan's steps. */
interface Execution {
  by: string | null;
  proposal: Proposal | null;
}

export interface Proposed {
  actions: Action[];
  approvals: string[];
  plan: PlannedStep[] | null;
  /** What the teammate should know about what was done before. */
  remarks: string[];
}

/** All that sets the roles apart. One runner serves them all. */
interface Capabilities {
  forbidden: Action['type'][];
  /** It speaks in the conversation: its replies are answers, it waits for them to land, and a teammate cuts it short. */
  converses: boolean;
  /** It may wait for a yes, an approval, or the end of an outage. */
  waits: boolean;
  /**
   * A teammate set it going, and has the ticket. It reports to them in notes, and hands nothing off. It adds no
   * notice, takes up no further message, and opens no follow-up.
   */
  actsForTeammate: boolean;
  /** It carries out what a teammate has read, and chooses nothing itself. */
  isReviewed: boolean;
  /** What it chooses is done with no teammate in between. */
  isUnattended: boolean;
}

const AGENT = {
  forbidden: [],
  converses: true,
  waits: true,
  actsForTeammate: false,
  isReviewed: false,
  isUnattended: false,
};

export const CAPABILITIES: Record<Turn['role'], Capabilities> = {
  owner: { ...AGENT, isUnattended: true },
  proposal: AGENT,
  execution: { ...AGENT, actsForTeammate: true, isReviewed: true },
  automation: {
    ...AGENT,
    forbidden: ['ask', 'wait', 'approval', 'consult', 'plan', 'handoff'],
    converses: false,
    waits: false,
  },
};

/** A specialist works within the turn that consults it, and otherwise can what that turn can. */
const SPECIALIST: Partial<Capabilities> = {
  forbidden: ['wait', 'consult', 'plan', 'resolve'],
  isReviewed: false,
};

export function capabilitiesOf(turn: Turn, run: Run = turn.run): Capabilities {
  return { ...CAPABILITIES[turn.role], ...(run.brief && SPECIALIST) };
}

/** One actor choosing and carrying out actions: the one whose turn it is, or a specialist that it consults. */
export interface Run {
  actor: Actor;
  intentId: string | null;
  /** Set for a specialist: what it was asked, and what it has said so far. */
  brief: { task: string; report: string[]; failedCalls: FailedCall[] } | null;
  memory: Memory;
  /** What has happened since it last chose. */
  news: News[];
  /** Chosen, and not yet carried out. */
  queue: Action[];
  modelCalls: number;
  /** The model calls made before the customer's last message, which no longer count towards `maxSteps`. */
  earlierCalls: number;
  /** It is past its step limit or the budget, and has this one call left to tell the customer what it did. */
  isLastCall: boolean;
  /** The model call whose text a check has stopped. Its next text is its last try. */
  stoppedAtCall: number | null;
  status: RunStatus;
}

interface FailedCall {
  tool: string;
  error: string;
  /** The run's count of model calls when it chose this call. */
  modelCalls: number;
  isFinal: boolean;
}

export type RunStatus =
  | { is: 'ready' }
  | { is: 'busy'; taskId: string; work: Work }
  | { is: 'sending'; deliveryId: string }
  | { is: 'consulting'; consultations: Consultation[]; plan: PlanProgress | null }
  /** In a draft, it waits for the result of a proposed call. */
  | { is: 'deferred'; ref: string; callRef: string }
  | { is: 'pausing'; request: PauseRequest }
  | { is: 'ended'; ending: Ending };

/** What an activity does for a run. */
export type Work =
  | { kind: 'choose' }
  | { kind: 'check'; text: string; ref?: string | undefined }
  | { kind: 'prepare'; call: CallAction | GuardedCall; guards: string }
  | { kind: 'judge'; call: GuardedCall<Confirming>; messageIds: string[] }
  | { kind: 'call'; call: GuardedCall<Sending> }
  | { kind: 'search'; ref: string; query: string };

export interface Consultation extends ConsultAction {
  run: Run;
}

export interface PlanProgress {
  ref: string;
  stepIds: string[];
  reports: { agent: string; task: string; report: string }[];
  /** No further step starts: one failed, or the customer wrote. */
  isCutShort: boolean;
}

export type PauseRequest =
  | { for: 'answer'; ref: string; text: string; takesAnything?: true | undefined }
  | { for: 'confirmation'; text: string; call: GuardedCall<Confirming> }
  | { for: 'delay'; ref: string; ms: number }
  | { for: 'approval'; ref: string; text: string; call: GuardedCall<Approving> | null };

export type Ending =
  { type: 'end'; reason?: string | undefined } | HandoffAction | ({ type: 'fail' } & Failure);

export interface Failure {
  why: Cause;
  /** It comes of an outage or a limit, of which the team has been told once for all tickets. */
  isAlerted?: boolean | undefined;
}

export type News =
  | { type: 'messages'; ids: string[] }
  | { type: 'outcome'; ref: string; outcome: Outcome }
  /** The customer was asked to confirm its calls. */
  | { type: 'confirmation'; question: string; answerIds: string[]; agreed: boolean }
  /** A specialist is consulted. */
  | { type: 'task'; text: string }
  /** A check has stopped its reply. */
  | { type: 'objection'; reason: string };

/** What the model or procedure that chooses the actions keeps between two choices. */
export interface Memory {
  saved: JsonObject;
  /** The steps of a procedure that are still to come. */
  steps: Step[];
  /** The step whose outcome is awaited, and how often it has been tried. */
  awaiting: { step: Step; attempts: number } | null;
  /** The questions that have been answered since its last write, oldest first. */
  answered: Answered[];
  /** Answers from before it started over, which spare the customer the same question. */
  reusable: Answered[];
  dialogue: DialogueItem[];
}

export interface Answered {
  step: AskStep;
  question: string;
  /** Null for a specialist's question, which its router has yet to put. */
  answer: JsonObject | null;
  /** The latest message at the time. */
  messageId: string | null;
  /** The steps after it. */
  rest: Step[];
}

/**
 * With `earlier`, it continues that run's memory, and is told the outcomes that came after that run last
 * chose.
 */
export function newRun(actor: Actor, steps: Step[] = [], earlier?: Pick<Run, 'memory' | 'news'> | null): Run {
  const { saved = {}, dialogue = [], answered = [], reusable = [] } = earlier?.memory ?? {};
  return {
    actor,
    intentId: null,
    brief: null,
    memory: { saved, dialogue, answered, reusable, steps, awaiting: null },
    news: earlier?.news.filter(({ type }) => type === 'outcome') ?? [],
    queue: [],
    modelCalls: 0,
    earlierCalls: 0,
    isLastCall: false,
    stoppedAtCall: null,
    status: { is: 'ready' },
  };
}

/** `part` is what belongs to the turn's role. */
export function newTurn<const Part extends Pick<Turn, 'role'>>(
  transition: Transition,
  part: Part,
  run: Run,
  messageIds: string[],
): TurnState & Part {
  const configVersion = transition.config.version;
  record(transition, { type: 'started', actor: run.actor, role: part.role, configVersion });
  run.news.push({ type: 'messages', ids: [...messageIds] });
  return {
    ...part,
    id: nextId(transition),
    configVersion,
    run,
    messageIds,
    replied: false,
    resolves: false,
    madeHumanOnly: false,
    hasMetLimit: false,
  };
}

export function asOwner(
  unanswered: MessageRef[],
  continues: FollowUp | null,
): Holding & { role: 'owner'; execution: null } {
  return {
    role: 'owner',
    execution: null,
    proposed: null,
    unanswered,
    unused: [],
    continues,
    said: [],
    hasLostReply: false,
    hadApproval: false,
    noticedAfter: null,
  };
}

export function asDraft(isRerun: boolean): Omit<DraftTurn, keyof TurnState> {
  return { role: 'proposal', proposed: { actions: [], approvals: [], plan: null, remarks: [] }, isRerun };
}

/** The turn's own run, and those of the specialists that it is consulting. */
export function runsOf({ run }: TurnState): Run[] {
  return [run, ...(run.status.is === 'consulting' ? run.status.consultations.map((each) => each.run) : [])];
}

/** The run that a pause is, or will be, for. With several specialists waiting, they take turns. */
export function pausingRun(turn: TurnState): { run: Run; request: PauseRequest } | undefined {
  return runsOf(turn).flatMap((run) =>
    run.status.is === 'pausing' ? [{ run, request: run.status.request }] : [],
  )[0];
}

export function configOf(transition: Transition, turn: Turn): Config {
  return transition.configAt(turn.configVersion);
}

/** Everything in a turn is sent in the name of its own run, never a specialist's. */
export function senderOf(turn: Turn): Sender {
  return { by: turn.run.actor, conversational: capabilitiesOf(turn).converses };
}

/** Has an activity do this for the run, which waits for its result. */
export function beginWork(transition: Transition, run: Run, work: Work): void {
  run.status = { is: 'busy', taskId: nextId(transition), work };
}

/** The pause itself opens later, once nothing else in the turn is under way. */
export function requestPause(run: Run, request: PauseRequest): void {
  run.status = { is: 'pausing', request };
}

export function failedWith(why: Cause): Failed {
  return { ok: false, error: reasonOf(why), fault: faultIn(why) };
}

export function giveOutcome(run: Run, ref: string, outcome: Outcome): void {
  run.news.push({ type: 'outcome', ref, outcome });
  run.status = { is: 'ready' };
}

export function giveMessages(turn: TurnState, ids: string[]): void {
  turn.messageIds.push(...ids);
  turn.run.news.push({ type: 'messages', ids });
  // What it chose before it saw these messages may no longer fit, and is dropped. Calls that the customer
  // agreed to stay: the messages are judged against that yes before they run.
  turn.run.queue = turn.run.queue.filter((action) => action.type === 'call' && action.consent);
  for (const run of runsOf(turn)) Object.assign(run, { earlierCalls: run.modelCalls, isLastCall: false });
}

export function refuse(transition: Transition, run: Run, ref: string, action: string, reason: string): void {
  record(transition, { type: 'action.refused', actor: run.actor, action, reason });
  giveOutcome(run, ref, { ok: false, error: reason });
}

export function end(run: Run, ending: Ending): void {
  run.queue = [];
  run.status = { is: 'ended', ending };
}

/** Its procedure says what to do if the step that it waits for fails. */
export function hasOnError({ memory: { awaiting } }: Run): boolean {
  return awaiting !== null && 'otherwise' in awaiting.step && awaiting.step.otherwise !== undefined;
}
