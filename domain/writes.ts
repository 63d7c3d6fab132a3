import { alert } from './alerts.ts';
import type { Actor } from './config.ts';
import { type Json, type JsonObject, sameJson } from './json.ts';
import { needHuman } from './needs-human.ts';
import { BATON_ITSELF, send } from './outbox.ts';
import type { Outcome } from './runner/actions.ts';
import type { GuardedCall, Run, Turn } from './runner/run.ts';
import type { Ticket } from './ticket.ts';
import { record, type Transition } from './world.ts';

// A ticket remembers its calls with side effects beyond the turn that made them.

/** Past this, the oldest are forgotten, those with an unknown outcome last. The history keeps them all. */
const MAX_WRITES = 100;
const MAX_KEPT_RESULT_CHARACTERS = 4000;

export interface Write extends Call {
  /** That of the task that sends it. */
  id: string;
  /** Its `Idempotency-Key`. */
  key: string;
  actor: Actor;
  /** Who approved or rejected it. */
  by: string | null;
  at: number;
  /** The latest customer message of the turn that made it. */
  messageId: string | null;
  /** One that the tool refused changed nothing, and is not kept. */
  state: 'sending' | 'done' | 'unknown' | 'rejected';
  result: Json;
  /** Its turn has come to its end, so that the customer need not ask for it again. */
  isReported: boolean;
  /** Its run was stopped while it was being sent. */
  isWithdrawn?: boolean;
  /** A worker of an earlier release has handled it, and kept no record of its attempts. */
  mayBeSent?: boolean;
}

interface Call {
  tool: string;
  args: JsonObject;
}

/** Why an attempt may have taken effect: the tool answered with an error of its own, or not at all. */
export type Doubt = 'error' | 'silence';

export function isSameCall(a: Call, b: Call): boolean {
  return a.tool === b.tool && sameJson(a.args, b.args);
}

export function newWrite(id: string, turn: Turn, { actor }: Run, call: GuardedCall, at: number): Write {
  const { tool, args, approvedBy: by } = call;
  const messageId = turn.messageIds.at(-1) ?? null;
  return {
    id,
    key: id,
    actor,
    tool,
    args,
    by,
    at,
    messageId,
    state: 'sending',
    result: null,
    isReported: turn.role === 'automation',
  };
}

/** Records a write before it is sent. It takes the key of the same write, if the customer may not know that it happened. */
export function beginWrite(transition: Transition, write: Write): void {
  const { actor, tool, args } = write;
  const key =
    transition.ticket.writes.findLast((each) => isSameCall(each, write) && mayBeUnreported(each))?.key ??
    write.key;
  remember(transition.ticket, { ...write, key });
  record(transition, { type: 'write.started', actor, tool, args, key });
}

export function rejectWrite({ ticket }: Transition, write: Write): void {
  remember(ticket, { ...write, state: 'rejected' });
}

/** Records how a write ended, and gives that outcome. `isAwaited` says whether its run is still there to hear. */
export function endWrite(
  transition: Transition,
  write: Write,
  outcome: Outcome,
  doubt: Doubt | null,
  isAwaited: boolean,
): Outcome {
  const { ticket } = transition;
  const earlier = earlierInDoubt(ticket, write);
  if (outcome.ok) {
    const isSmall = JSON.stringify(outcome.value).length <= MAX_KEPT_RESULT_CHARACTERS;
    Object.assign(write, {
      state: 'done',
      result: isSmall ? outcome.value : { note: 'It was done earlier.' },
    });
    forgetWrites(ticket, ...earlier.filter(({ state }) => state === 'unknown'));
    if (!isAwaited) tellTeam(transition, write, 'was carried out before it could be stopped.');
    else if (earlier.length > 0)
      tellTeam(transition, write, 'was sent again under the same key, and is now done.');
    return outcome;
  }
  if (doubt) {
    write.state = 'unknown';
    const advice = `Look it up before you repeat it. Its Idempotency-Key is ${write.key}.`;
    tellTeam(transition, write, `may or may not have been carried out: ${outcome.error}\n${advice}`);
    const cause = `It is unknown whether ${write.tool} was carried out. A note on the ticket has the details.`;
    needHuman(transition, 'failure', cause);
    alert(transition, cause);
  } else {
    forgetWrites(ticket, write);
    if (earlier.length === 0) return outcome;
  }
  const error = `It is unknown whether ${write.tool} was carried out: ${outcome.error}`;
  return { ok: false, unknown: true, error };
}

export function forgetWrites(ticket: Ticket, ...writes: Write[]): void {
  ticket.writes = ticket.writes.filter((write) => !writes.includes(write));
}

/** Only a new request repeats a write that is done. A re-run, or the step of a plan, never does. */
export function doneBefore(ticket: Ticket, turn: Turn, { intentId }: Run, call: Call): Write | undefined {
  const isRerun = turn.role === 'proposal' && turn.isRerun;
  const isStep = ticket.intents.some(({ id, kind }) => id === intentId && kind === 'step');
  return ticket.writes.findLast(
    (write) =>
      write.state === 'done' &&
      isSameCall(write, call) &&
      (isStep || isRerun || turn.messageIds.includes(write.messageId ?? '')),
  );
}

/** What a teammate should know before they let this call run. */
export function describeEarlierCall({ writes }: Ticket, call: Call): string | null {
  const write = writes.findLast((each) => isSameCall(each, call));
  if (!write) return null;
  const when = `${new Date(write.at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  if (write.state === 'rejected') return `The same call was rejected by ${write.by} on ${when}.`;
  if (write.state === 'done') return `The same call already ran on ${when}.`;
  return `The same call was sent on ${when}, and it is unknown whether it ran.`;
}

export function isInDoubt({ state }: Write): boolean {
  return state === 'sending' || state === 'unknown';
}

export function mayBeUnreported(write: Write): boolean {
  return isInDoubt(write) || (write.state === 'done' && !write.isReported);
}

export function earlierInDoubt({ writes }: Ticket, write: Write): Write[] {
  return writes.filter((each) => each !== write && each.key === write.key && isInDoubt(each));
}

function remember(ticket: Ticket, write: Write): void {
  const { writes } = ticket;
  const oldest = writes.find((each) => !isInDoubt(each)) ?? writes.find(({ state }) => state === 'unknown');
  if (oldest && writes.length >= MAX_WRITES) forgetWrites(ticket, oldest);
  ticket.writes.push(write);
}

function tellTeam(transition: Transition, { actor, tool, args }: Write, what: string): void {
  const text = `The call of ${tool} with ${JSON.stringify(args)}, by ${actor.id}, ${what}`;
  send(transition, BATON_ITSELF, { type: 'note', text });
}
