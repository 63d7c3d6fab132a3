import { type Cause, chainOf, faultIn, type PlainCode } from '../model/causes.ts';
import { describeTarget } from '../model/config.ts';
import type { HelpdeskAction } from '../model/outbox.ts';
import { readable } from './words.ts';

// The one place where a cause is put into words.

const PLAIN: Record<PlainCode, string> = {
  teammate_replied: 'a teammate replied',
  took_over: 'a teammate took over',
  handed_back: 'a teammate handed the ticket back',
  closed_by_teammate: 'a teammate closed it',
  approved: 'approved',
  rejected: 'rejected',
  executed: 'a teammate executed a proposal',
  resolved: 'the ticket was resolved',
  intent_removed: 'its intent was removed',
  customer_wrote: 'the customer wrote',
  wrote_again: 'the customer wrote again',
  only_thanks: 'the customer only said thanks or goodbye',
  customer_changed: 'the customer changed',
  contract_changed: 'the contract changed',
  deadline: 'its deadline passed',
  window_passed: 'the follow-up window passed',
  undecided: 'An approval was not decided.',
  human_only: 'the ticket is human-only',
  automation_paused: 'automation is paused',
  taken_over: 'a teammate has taken over',
  waits_for_team: 'the ticket was handed off, and waits for the team',
  classic_removed: 'Classic AI was removed from the configuration',
  handed_off: 'handed off',
  escalated: 'escalated',
  already_answered: 'an earlier reply reached the customer',
  before_teammate: 'a teammate replied after it was written',
  during_takeover: 'written during a takeover',
  takeover_ended: 'A takeover has ended without a reply',
  held_in_vain: 'held by a question that was never answered',
  could_not_help: 'It could not help.',
  procedure_hands_off: 'Its procedure hands off here.',
  repeating: 'It would have sent the same text a third time in a row.',
  empty_message: 'its message was empty',
  call_as_text: 'it wrote a function call as text',
  calls_past_limit: 'it went on calling functions past its limit',
  too_long: 'it has looked up more than it can keep in mind',
  over_budget: 'the token budget is used up',
  over_monthly_cost: "the month's budget is used up",
  masked_answer: 'the number that it asked for looks like a card number, so it was masked',
  no_specialist: 'it is not one of the specialists',
  not_runnable: 'it is disabled or has no chat model',
  specialist_deleted: 'it was deleted from the configuration',
  not_configured: 'it is no longer configured',
  nothing_to_propose: 'it has nothing to propose',
  reply_unconfirmed: 'the helpdesk did not confirm its reply',
  reply_lost: 'a reply did not reach the customer',
  no_connector: 'the ticket had no connector',
};

/** These held at the time, and may hold no longer. */
const IN_HINDSIGHT: Partial<Record<Cause['code'], string>> = {
  human_only: 'agents were switched off for this ticket',
  automation_paused: 'automation was paused',
  taken_over: 'a teammate had taken over',
  waits_for_team: 'the ticket had been handed off',
};

export const ACTION_WORDS: Record<HelpdeskAction['type'], string> = {
  reply: 'a reply',
  note: 'a note',
  handoff: 'a handoff',
  'approval.requested': 'a request for approval',
  'ticket.updated': 'a change',
};

/** How a model, a tool or a helpdesk failed to answer. Each follows the name of the service. */
export const NO_ANSWER = {
  unfinished: 'did not finish',
  timedOut: 'did not answer',
  unreachable: 'could not be reached',
};

/** Why a model serves no request at all. Each stands in brackets after the status that it answered. */
export const REFUSED = {
  key: 'its API key was refused',
  credit: 'its account has no credit or quota left',
  dailyQuota: 'its daily quota is used up',
};

export function reasonOf(cause: Cause): string {
  return inWords(cause, ownWordsOf);
}

function inWords(cause: Cause, words: (each: Cause) => string): string {
  return chainOf(cause)
    .flatMap((each) => [words(each), 'text' in each && each.text])
    .filter(Boolean)
    .join(': ');
}

/** The reason as it should be read later: in the past tense, and with any JSON put into words. */
export function readableReason(cause: Cause): string {
  return readable(inWords(cause, (each) => IN_HINDSIGHT[each.code] ?? ownWordsOf(each)));
}

/** An alert channel has other readers than the helpdesk, so it gets only Baton's own words for the root cause. */
export function alertText(what: string, cause: Cause): string {
  const root = faultIn(cause)?.summary ?? chainOf(cause).map(ownWordsOf).findLast(Boolean);
  return root ? `${what}: ${root.replace(/\.?$/, '.')}` : `${what}. The ticket says why.`;
}

/** The words for this cause alone, without its `text` or what is behind it. */
function ownWordsOf(cause: Cause): string {
  switch (cause.code) {
    case 'said':
    case 'error':
    case 'flawed_answer':
      return '';
    case 'bad_step':
      return 'a step could not be evaluated';
    case 'invalid_event':
      return 'it was refused';
    case 'parked':
      return 'Baton could not go on with this ticket, and keeps agents off it until a teammate allows them';
    case 'interrupted':
      return `${cause.agent} interrupted`;
    case 'deleted':
      return `${cause.agent} was deleted from the configuration`;
    case 'disabled':
      return `${cause.agent} was disabled`;
    case 'no_follow_ups':
      return `${cause.agent} no longer takes follow-ups`;
    case 'asks_approval':
      return `${cause.agent} asks for an approval`;
    case 'has_suggestion':
      return `${cause.agent} has a suggestion`;
    case 'has_plan':
      return `${cause.agent} has a plan`;
    case 'step_limit':
      return `it used all ${cause.limit} model calls`;
    case 'reply_limit':
      return `this customer had ${cause.limit} automatic replies in an hour`;
    case 'reply_loop':
      return `the same message came back after each of ${cause.limit} replies, as from an autoresponder`;
    case 'too_many_messages':
      return `more than ${cause.limit} messages are waiting`;
    case 'too_many_actions':
      return `more than ${cause.limit} actions are waiting for the helpdesk`;
    case 'too_many_workflows':
      return `${cause.limit} static workflows are already running`;
    case 'asked_in_vain':
      return `The customer was asked ${cause.limit} times`;
    case 'forbidden':
      return `A ${cause.role} may not ${cause.action}.`;
    case 'failed_check':
      return `its text failed the check ${cause.check}`;
    case 'unverified':
      return `${cause.tool} needs a verified customer, and nothing proves that this one is who they say. It was not called.`;
    case 'unknown_write':
      return `It is unknown whether ${cause.tool} was carried out. A note on the ticket has the details.`;
    case 'dropped_writes':
      return `What was still to come has not been done: ${cause.tools.join(', ')}`;
    case 'call_failed':
      return `${cause.tool} failed`;
    case 'unjudged':
      return `the customer's answer about ${cause.tool} could not be judged`;
    case 'failed':
      return `${cause.agent} failed`;
    case 'draft_failed':
      return `${cause.agent} could not draft a proposal`;
    case 'proposal_stopped':
      return `The proposal of ${cause.agent} was stopped, and the rest of it was not carried out`;
    case 'step_failed':
      return `A step of ${cause.agent} failed`;
    case 'handoff':
      return `${cause.agent} handed off to ${describeTarget(cause.to)}`;
    case 'unconfirmed':
      return `The helpdesk did not confirm ${ACTION_WORDS[cause.action]}`;
    case 'unchecked':
      return 'its text could not be checked';
    case 'routing_failed':
      return 'routing failed';
    case 'not_caught_up':
      return 'The conversation could not be read';
    case 'escalation':
      return 'Classic AI escalated';
    case 'send_failed':
      return 'A reply did not reach the customer';
    case 'unanswered':
      return 'A message has no answer';
    case 'step_stopped':
      return 'It was stopped before it finished';
    default:
      return PLAIN[cause.code];
  }
}
