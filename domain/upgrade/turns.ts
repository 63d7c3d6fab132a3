import type { Action, Approving, Confirming, GuardedCall, Sending } from '../model/actions.ts';
import { said } from '../model/causes.ts';
import { byId, type Config } from '../model/config.ts';
import type { Ticket } from '../model/ticket.ts';
import {
  type DraftTurn,
  type Ending,
  type FollowUp,
  type Memory,
  type OwnerTurn,
  type PauseRequest,
  type Proposal,
  type Run,
  runsOf,
  type RunStatus,
  type TurnState,
  type Work,
} from '../model/turn.ts';
import { type Call, isSameCall } from '../model/writes.ts';
import { guardsOf, hasGuards } from '../rules/runner/guards.ts';
import { asDraft, asOwner } from '../rules/runner/run.ts';
import type {
  OldAction,
  OldCall,
  OldEnding,
  OldFollowUp,
  OldMemory,
  OldOwnerTurn,
  OldPauseRequest,
  OldProposal,
  OldRun,
  OldStatus,
  OldTurn,
  OldWork,
} from './old-shapes.ts';

/** The ticket that is being upgraded, and the configuration in force. */
export interface Scope {
  ticket: Ticket;
  config: Config;
}

/** `proposed` are the actions that the turn has only proposed so far. */
export function upgradedTurn(scope: Scope, old: OldTurn, proposed: OldAction[] = []): TurnState {
  const { role, configVersion, messageIds, replied, resolves, madeHumanOnly, hasMetLimit = false } = old;
  // An agent's drafts and their executions are one turn. A static workflow may run for several messages at once.
  const part = {
    owner: 'owner',
    automation: `automation ${messageIds[0]}`,
    proposal: 'draft',
    execution: 'draft',
  }[role];
  const id = `${old.run.actor.id} ${part}`;
  const run = runOf(scope, old, old.run);
  const turn = { id, configVersion, run, messageIds, replied, resolves, madeHumanOnly, hasMetLimit };
  for (const call of old.writes)
    if (!proposed.some((action) => action.type === 'call' && isSameCall(action, call)))
      claimWrite(scope, turn, call);
  return turn;
}

export function upgradedOwnerTurn(scope: Scope, old: OldOwnerTurn): OwnerTurn {
  const { execution, continues, unanswered, unused = [], hadApproval } = old;
  const { hasLostReply = false, noticedAfter = null } = old;
  const owner = {
    ...upgradedTurn(scope, old),
    ...asOwner(unanswered, continues && upgradedFollowUp(continues)),
    unused,
    said: old.said ?? [],
    hasLostReply,
    hadApproval,
    noticedAfter,
  };
  if (!execution) return owner;
  const { by, proposal } = execution;
  const stage: Sending = { at: 'send', approvedBy: by ?? 'a teammate' };
  owner.run.queue = old.run.queue.map((action) =>
    action.type === 'call' ? guarded(scope, old, action, stage) : upgradedAction(action),
  );
  return {
    ...owner,
    role: 'execution',
    execution: { by, proposal: proposal && upgradedProposal(scope, proposal) },
  };
}

export function upgradedDraft(scope: Scope, old: OldTurn): DraftTurn {
  const draft = asDraft(old.isRerun ?? false);
  const actions = old.proposed?.actions ?? [];
  const proposed = { ...draft.proposed, ...old.proposed, actions: proposedActions(scope, old, actions) };
  return { ...upgradedTurn(scope, old, actions), ...draft, proposed };
}

export function upgradedProposal(scope: Scope, { actions, rest, ...old }: OldProposal): Proposal {
  return {
    teamActs: 0,
    remarks: [],
    at: scope.ticket.conversation.lastMessage?.arrivedAt ?? 0,
    ...old,
    actions: rest ? proposedActions(scope, rest, actions) : [],
    rest: rest && upgradedTurn(scope, rest, actions),
  };
}

export function upgradedFollowUp(old: OldFollowUp): FollowUp {
  return { said: [], ...old, memory: upgradedMemory(old.memory) };
}

export function upgradedAction(action: OldAction): Action {
  return action.type === 'handoff' || action.type === 'fail' ? endingOf(action) : action;
}

function endingOf({ reason, ...ending }: OldEnding): Ending {
  return { ...ending, why: said(reason) };
}

export function upgradedMemory(old: OldMemory): Memory {
  const untold = { at: 0, facts: {} };
  const dialogue = old.dialogue.map((item) =>
    item.role === 'customer' || item.role === 'task' ? { situation: untold, ...item } : item,
  );
  return { answered: [], reusable: [], ...old, dialogue };
}

/**
 * A turn used to list its writes itself. Where the ticket has no record of one, it is either under way or counts
 * only within its turn, as one that was refused does.
 */
function claimWrite({ ticket }: Scope, turn: TurnState, { tool, args }: Call): void {
  const call = { tool, args };
  const [underWay] = runsOf(turn).flatMap(({ actor, intentId, status }) =>
    status.is === 'busy' && status.work.kind === 'call' && isSameCall(status.work.call, call)
      ? { id: status.taskId, actor, intentId, by: status.work.call.stage.approvedBy }
      : [],
  );
  const known = underWay
    ? byId(ticket.writes, underWay.id)
    : ticket.writes.findLast((write) => write.state !== 'rejected' && isSameCall(write, call));
  if (known) return void Object.assign(known, { turnId: turn.id, intentId: underWay?.intentId ?? null });
  const made = underWay ?? {
    id: `${turn.id} ${ticket.writes.length}`,
    actor: turn.run.actor,
    intentId: null,
    by: null,
  };
  ticket.writes.push({
    ...call,
    ...made,
    key: made.id,
    turnId: turn.id,
    at: ticket.conversation.lastMessage?.arrivedAt ?? 0,
    messageId: turn.messageIds.at(-1) ?? null,
    state: underWay ? 'sending' : 'refused',
    result: null,
    isReported: false,
  });
}

function runOf(scope: Scope, turn: OldTurn, old: OldRun): Run {
  return {
    earlierCalls: 0,
    isLastCall: false,
    stoppedAtCall: null,
    ...old,
    brief: old.brief && { failedCalls: [], ...old.brief },
    memory: upgradedMemory(old.memory),
    queue: old.queue.map(upgradedAction),
    status: statusOf(scope, turn, old.status),
  };
}

function statusOf(scope: Scope, turn: OldTurn, status: OldStatus): RunStatus {
  switch (status.is) {
    case 'consulting':
      return {
        ...status,
        consultations: status.consultations.map((each) => ({ ...each, run: runOf(scope, turn, each.run) })),
      };
    case 'busy':
      return { ...status, work: workOf(scope, turn, status.work) };
    case 'pausing':
      return { ...status, request: requestOf(scope, turn, status.request) };
    case 'ended':
      return { ...status, ending: status.ending.type === 'end' ? status.ending : endingOf(status.ending) };
    default:
      return status;
  }
}

function workOf(scope: Scope, turn: OldTurn, work: OldWork): Work {
  if (!('call' in work)) return work;
  const { call } = work;
  if (work.kind === 'judge') return { ...work, call: guarded(scope, turn, call, confirming(call)) };
  if (work.kind === 'call') return { ...work, call: guarded(scope, turn, call, sending(call)) };
  const prepared = guarded(scope, turn, call, call.confirm ? confirming(call) : afterYes(call));
  return { ...work, call: prepared, guards: prepared.guards };
}

function requestOf(scope: Scope, turn: OldTurn, request: OldPauseRequest): PauseRequest {
  if (request.for === 'confirmation')
    return { ...request, call: guarded(scope, turn, request.call, confirming(request.call)) };
  if (request.for !== 'approval') return request;
  return { ...request, call: request.call && guarded(scope, turn, request.call, approving(request.call)) };
}

function proposedActions(scope: Scope, turn: OldTurn, actions: OldAction[]): Action[] {
  return actions.map((action) =>
    action.type === 'call' ? guarded(scope, turn, action, sending(action)) : upgradedAction(action),
  );
}

/** Schema 1 did not say which guards a call had passed. They are today's, unless the configuration has changed. */
function guarded<Stage>({ config }: Scope, turn: OldTurn, old: OldCall, stage: Stage): GuardedCall<Stage> {
  const { type, ref, tool, args, needsResult, save, consent, elsewhere = [], knownRepeats = [] } = old;
  const inForce = byId(config.tools, tool);
  const isCurrent = inForce && (turn.configVersion === config.version || !hasGuards(inForce));
  const guards = old.guards ?? (isCurrent ? guardsOf(inForce) : '');
  return { type, ref, tool, args, needsResult, save, consent, stage, guards, elsewhere, knownRepeats };
}

function confirming(call: OldCall): Confirming {
  const { confirm, consent, batch = [], isAskedAgain = false } = call;
  return {
    at: 'confirm',
    question: consent?.question ?? confirm ?? '',
    batch,
    isAskedAgain,
    next: afterYes(call),
  };
}

function afterYes(call: OldCall): Approving | Sending {
  return call.approval ? approving(call) : sending(call);
}

function approving({ approval }: OldCall): Approving {
  return { at: 'approve', preview: approval?.preview ?? null };
}

function sending({ approvedBy = null }: OldCall): Sending {
  return { at: 'send', approvedBy };
}
