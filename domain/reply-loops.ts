import type { Cause } from './causes.ts';
import type { Ticket } from './ticket.ts';
import type { Transition, World } from './world.ts';

// Two machines can answer each other for ever. These are the signs of it.

const MAX_SAME_MESSAGES = 3;
const LOOP_WINDOW_MS = 60 * 60_000;
/** A person may well answer "no, thanks" several times over. */
const MIN_LOOP_CHARACTERS = 12;
/** An autoresponder's longer texts often differ in a time or a reference. */
const LONG_TEXT_CHARACTERS = 80;
const MAX_COMPARED_CHARACTERS = 300;

/** The customer's last message, and how often in a row the same text has come back after a reply. */
export interface Echo {
  text: string;
  times: number;
  at: number;
  isAnswered: boolean;
}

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
