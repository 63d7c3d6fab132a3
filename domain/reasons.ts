// Reasons that are written in one place and recognised by their text in another: in a stored history, or
// inside a longer error. Old histories keep the words that they were written with, so do not reword these.

/** Why a pause, a follow-up or an owner's work ended. */
export const ENDED = {
  pauseDeadline: 'its deadline passed',
  pauseClosedByTeammate: 'a teammate closed it',
  followUpWindow: 'the follow-up window passed',
  teammateReplied: 'a teammate replied',
};

/** Why no owner may start. */
export const BLOCKED = {
  humanOnly: 'the ticket is human-only',
  automationPaused: 'automation is paused',
  takenOver: 'a teammate has taken over',
  handedOff: 'the ticket was handed off, and waits for the team',
};

/** Why a run gave up. A function that takes text also takes a regular expression's source, to find it by. */
export const GAVE_UP = {
  couldNotHelp: 'It could not help',
  overBudget: 'the token budget is used up',
  tooLong: 'it has looked up more than it can keep in mind',
  overMonthlyCost: "the month's budget is used up",
  emptyMessage: 'its message was empty',
  callAsText: 'it wrote a function call as text',
  stepLimit: (calls: number | string): string => `it used all ${calls} model calls`,
  replyLimit: (replies: number): string => `this customer had ${replies} automatic replies in an hour`,
  replyLoop: (replies: number): string => `the same message came back after each of ${replies} replies`,
  failedCheck: (checkId: string): string => `its text failed the check ${checkId}`,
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
