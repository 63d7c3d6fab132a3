import { capabilitiesOf } from '../model/capabilities.ts';
import type { Cause, PlainCode } from '../model/causes.ts';
import type { Limit } from '../model/tasks.ts';
import { customerKey, type Ticket, writesOf } from '../model/ticket.ts';
import type { Turn } from '../model/turn.ts';
import { reasonOf } from '../wording/reasons.ts';
import type { Transition, World } from './world.ts';

// The limits past which no model is called. Many messages and tickets meet the same one, and the team hears of
// it once.

const HOUR_MS = 60 * 60_000;
const MONTH_MS = 31 * 24 * HOUR_MS;
const MAX_SAME_MESSAGES = 3;
const LOOP_WINDOW_MS = 60 * 60_000;
/** A person may well answer "no, thanks" several times over. */
const MIN_LOOP_CHARACTERS = 12;
/** An autoresponder's longer texts often differ in a time or a reference. */
const LONG_TEXT_CHARACTERS = 80;
const MAX_COMPARED_CHARACTERS = 300;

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

// Two machines can answer each other for ever. These are the signs of it.

export function countEcho({ ticket, now }: Transition, message: string): void {
  const whole = message.trim();
  const text = (whole.length >= LONG_TEXT_CHARACTERS ? whole.replaceAll(/\d+/g, '0') : whole).slice(
    0,
    MAX_COMPARED_CHARACTERS,
  );
  const { echo } = ticket.conversation;
  const isSame = echo?.text === text && now - echo.at < LOOP_WINDOW_MS;
  const times = isSame ? echo.times + Number(echo.isAnswered) : 1;
  ticket.conversation.echo =
    text.length >= MIN_LOOP_CHARACTERS ? { text, times, at: now, isAnswered: false } : null;
}

/** Why Baton must stop replying to this customer, or null if it need not. */
export function whyNoMoreReplies({
  ticket,
  repliesInLastHour,
  config,
}: World & { ticket: Ticket }): Cause | null {
  const { echo } = ticket.conversation;
  const { replyLimit } = config.policy;
  if (repliesInLastHour >= replyLimit) return { code: 'reply_limit', limit: replyLimit };
  return echo && echo.times > MAX_SAME_MESSAGES ? { code: 'reply_loop', limit: MAX_SAME_MESSAGES } : null;
}
