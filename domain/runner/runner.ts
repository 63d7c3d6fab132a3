import { agentOf, isModelDriven } from '../config.ts';
import { addTags, setFields } from '../fields.ts';
import { moveWorkToContract } from '../intents/opening.ts';
import { send } from '../outbox.ts';
import { whyNoMoreReplies } from '../reply-loops.ts';
import { isOverBudget, nextId, type Transition } from '../world.ts';
import { type Action, hasEscalationMarker } from './actions.ts';
import { beginCall } from './calls.ts';
import { beginConsultations, collectReports } from './consultations.ts';
import { isReviewed, isUnreviewed } from './guards.ts';
import { beginPlan, collectStep } from './plans.ts';
import { propose, reportInstead } from './proposing.ts';
import { configOf, end, type Ending, refuse, remark, type Run, senderOf, type Turn } from './run.ts';

/** Actors differ in what they may do, not in how it is done. */
export const FORBIDDEN: Record<Turn['role'] | 'specialist', Action['type'][]> = {
  owner: [],
  proposal: [],
  execution: [],
  specialist: ['wait', 'consult', 'plan', 'resolve'],
  automation: ['ask', 'wait', 'approval', 'consult', 'plan', 'handoff'],
};

/** Carries out a run's actions until it has to wait for something, or ends. */
export function proceed(transition: Transition, turn: Turn, run: Run = turn.run): void {
  // Each pass takes an action off the queue or leaves the run waiting, so the queue and a plan's steps bound the loop.
  for (;;) {
    const { status } = run;
    if (status.is === 'sending' && !transition.ticket.outbox.some(({ id }) => id === status.deliveryId)) {
      const isLost = transition.entries.some(
        (entry) => entry.type === 'undelivered' && entry.actionId === status.deliveryId,
      );
      // What follows in a proposal takes it that the customer has read this.
      if (isLost && turn.role === 'execution')
        end(run, { type: 'fail', reason: 'the helpdesk did not confirm its reply' });
      else run.status = { is: 'ready' };
    } else if (status.is === 'consulting') {
      for (const consultation of status.consultations) proceed(transition, turn, consultation.run);
      const [step] = status.consultations;
      if (status.plan && step) collectStep(transition, turn, run, step, status.plan);
      else collectReports(transition, turn, run, status.consultations);
      if (run.status !== status) continue;
    }
    if (run.status.is !== 'ready') return;
    const action = isReviewed(turn, run) ? nextReviewed(run) : run.queue.shift();
    if (action) perform(transition, turn, run, action);
    else chooseNext(transition, turn, run);
  }
}

/** An execution chooses nothing. Its reply was written for calls that succeed, so a failed one ends it. */
function nextReviewed({ news, queue }: Run): Action {
  const [reason] = news.flatMap((each) =>
    each.type === 'outcome' && !each.outcome.ok ? each.outcome.error : [],
  );
  return reason === undefined ? (queue.shift() ?? { type: 'end' }) : { type: 'fail', reason };
}

/** How a run ends instead of saying this to the customer, or null when it may say it. */
export function endingInsteadOfSaying(transition: Transition, text: string): Ending | null {
  if (hasEscalationMarker(text)) return { type: 'handoff', reason: 'It could not help.', summary: '' };
  if (text.trim() === '') return { type: 'fail', reason: 'its message was empty' };
  const reason = whyNoMoreReplies(transition);
  return reason === null ? null : { type: 'fail', reason };
}

function chooseNext(transition: Transition, turn: Turn, run: Run): void {
  if (isModelDriven(configOf(transition, turn), run.actor)) {
    const reason = whyNoMoreCalls(transition, turn, run);
    // The customer must hear of a write, so a limit leaves one call for that, as it does after a failed check.
    const mayReport = turn.writes.length > 0 && !run.isLastCall;
    const mayRewrite = run.stoppedAtCall === run.modelCalls;
    if (reason && !mayReport && !mayRewrite) return end(run, { type: 'fail', reason });
    if (reason && !mayRewrite) run.isLastCall = true;
    run.modelCalls++;
  }
  run.status = { is: 'busy', taskId: nextId(transition), work: { kind: 'choose' } };
}

function whyNoMoreCalls(
  transition: Transition,
  turn: Turn,
  { actor, modelCalls, earlierCalls = 0 }: Run,
): string | null {
  const maxSteps = agentOf(configOf(transition, turn), actor)?.maxSteps ?? 1;
  if (modelCalls - earlierCalls >= maxSteps) return `it used all ${maxSteps} model calls`;
  return isOverBudget(transition, transition.ticket) ? 'the token budget is used up' : null;
}

function perform(transition: Transition, turn: Turn, run: Run, action: Action): void {
  const role = run.brief ? 'specialist' : turn.role;
  if (FORBIDDEN[role].includes(action.type)) {
    const reason = `A ${role} may not ${action.type}.`;
    return 'ref' in action && action.ref !== undefined
      ? refuse(transition, run, action.ref, action.type, reason)
      : end(run, { type: 'fail', reason });
  }
  if (turn.proposed && propose(turn.proposed, run, action)) return;
  if (isUnreviewed(transition, turn, run) && reportInstead(run, action)) return;
  switch (action.type) {
    case 'reply':
      return reply(transition, turn, run, action.text);
    case 'ask':
      if (!run.brief)
        run.status = {
          is: 'pausing',
          request: { for: 'answer', ref: action.ref, text: action.text, takesAnything: action.takesAnything },
        };
      else run.queue = [{ type: 'reply', text: action.text }, { type: 'end' }];
      return;
    case 'wait':
      run.status = { is: 'pausing', request: { for: 'delay', ref: action.ref, ms: action.ms } };
      return;
    case 'approval':
      run.status = {
        is: 'pausing',
        request: { for: 'approval', ref: action.ref, text: action.text, call: null },
      };
      return;
    case 'search':
      run.status = {
        is: 'busy',
        taskId: nextId(transition),
        work: { kind: 'search', ref: action.ref, query: action.query },
      };
      return;
    case 'check':
      run.status = {
        is: 'busy',
        taskId: nextId(transition),
        work: { kind: 'check', text: action.text, ref: action.ref },
      };
      return;
    case 'call':
      return beginCall(transition, turn, run, action);
    case 'consult':
      return beginConsultations(transition, turn, run, action);
    case 'plan':
      return beginPlan(transition, turn, run, action);
    case 'tag':
      return addTags(transition, senderOf(turn), action.tags);
    case 'note':
      send(transition, senderOf(turn), { type: 'note', text: action.text });
      return;
    case 'set':
      if (action.fields.humanOnly) turn.madeHumanOnly = true;
      if (action.fields.contract !== undefined && turn.role !== 'automation')
        moveWorkToContract(transition, action.fields.contract);
      return setFields(transition, senderOf(turn), action.fields);
    case 'resolve':
      turn.resolves = true;
      return;
    case 'malformed':
      return refuse(transition, run, action.ref, action.name, action.reason);
    case 'handoff':
    case 'end':
    case 'fail':
      return end(run, action);
  }
}

/** A procedure that keeps saying the same has not understood, and cannot. */
function endingInsteadOfRepeating(turn: Turn, text: string): Ending | null {
  const earlier = turn.role === 'owner' ? turn.continues?.said : undefined;
  const isThirdTime = earlier?.length === 2 && earlier.every((texts) => texts.includes(text));
  return isThirdTime
    ? {
        type: 'handoff',
        reason: 'It would have sent the same text a third time in a row.',
        summary: `The text: ${text}`,
      }
    : null;
}

function reply(transition: Transition, turn: Turn, run: Run, text: string): void {
  if (run.brief) {
    if (hasEscalationMarker(text)) end(run, { type: 'handoff', reason: 'It could not help.', summary: '' });
    else run.brief.report.push(text);
    return;
  }
  const ending = endingInsteadOfSaying(transition, text) ?? endingInsteadOfRepeating(turn, text);
  if (ending) return end(run, ending);
  if (turn.proposed && transition.ticket.executedReplies.includes(text))
    return remark(turn.proposed, `Already sent, and not repeated: ${text}`);
  if (turn.proposed) return void turn.proposed.actions.push({ type: 'reply', text });
  const deliveryId = send(transition, senderOf(turn), { type: 'reply', text });
  turn.replied = true;
  if (turn.role === 'owner' && !isModelDriven(configOf(transition, turn), run.actor))
    turn.said = [...(turn.said ?? []), text];
  // An automation does not wait, because routing waits for rules.
  if (turn.role !== 'automation') run.status = { is: 'sending', deliveryId };
}
