import type { Cause, PlainCode } from './causes.ts';
import { reasonOf } from './reasons.ts';
import { whyNoMoreReplies } from './reply-loops.ts';
import { capabilitiesOf, type Turn } from './runner/run.ts';
import { customerKey, type Ticket } from './ticket.ts';
import type { World } from './world.ts';
import { writesOf } from './writes.ts';

// The limits past which no model is called. Many messages and tickets meet the same one, and the team hears of
// it once.

const HOUR_MS = 60 * 60_000;
const MONTH_MS = 31 * 24 * HOUR_MS;

export interface Limit {
  why: Cause;
  alert: string;
  once: Occasion;
}

/** Alerts with the same key are one alert, until none has come for `quietMs`. */
export interface Occasion {
  key: string;
  quietMs: number;
}

export class LimitReached extends Error {
  override name = 'LimitReached';
  readonly why: Cause;

  constructor({ why }: Limit) {
    super(reasonOf(why));
    this.why = why;
  }
}

/** The limit that forbids a further model call. A turn that has made a write may still tell the customer so. */
export function limitOnModels(
  world: World,
  ticket: Ticket,
  { turn, reportsWrites = false }: { turn?: Turn | undefined; reportsWrites?: boolean } = {},
): Limit | null {
  // The steps of a plan that a teammate executes report in notes, and need no reply.
  const flood = turn && capabilitiesOf(turn).actsForTeammate ? null : limitOnReplies(world, ticket);
  const hasWritten = turn !== undefined && !turn.proposed && writesOf(ticket, turn).length > 0;
  return flood ?? (reportsWrites && hasWritten ? null : spentBudget(world, ticket));
}

export function limitOnReplies(world: World, ticket: Ticket): Limit | null {
  const why = whyNoMoreReplies({ ...world, ticket });
  if (why === null) return null;
  const alert = `Automatic replies to its customer have stopped: ${reasonOf(why)}.`;
  return { why, alert, once: { key: `replies ${customerKey(ticket)}`, quietMs: HOUR_MS } };
}

/** The amount is part of the occasion, so a budget that is raised and used up again alerts again. */
function spentBudget({ config, now, tokensToday, costThisMonth }: World, ticket: Ticket): Limit | null {
  const { budget } = config.policy;
  const today = new Date(now).toISOString().slice(0, 10);
  const spent = (name: keyof typeof budget, code: PlainCode, scope: string, effect: string): Limit => ({
    why: { code },
    alert: `Past policy.budget.${name}, ${reasonOf({ code })}. ${effect}`,
    once: { key: `${name} ${budget[name]} ${scope}`, quietMs: MONTH_MS },
  });
  const untilNext = (period: string): string =>
    `Until the next UTC ${period}, every ticket that needs a model goes to the team, with no further alert.`;
  if (costThisMonth >= (budget.monthlyCost ?? Infinity))
    return spent('monthlyCost', 'over_monthly_cost', today.slice(0, 7), untilNext('month'));
  if (tokensToday >= (budget.day ?? Infinity)) return spent('day', 'over_budget', today, untilNext('day'));
  return ticket.spent.tokens >= (budget.ticket || Infinity)
    ? spent('ticket', 'over_budget', ticket.key, 'No model is called for this ticket any more.')
    : null;
}
