import { type Entry, gistOf } from '../history.ts';
import { isQuestion } from './questions.ts';

// A ticket's course is a running summary of its history: all that its outcome and the reports need. It is
// updated with each new entry and stored with the ticket, so that neither has to read the history.

export const PROPOSAL_ENDS = ['sent', 'edited', 'discarded'] as const;

export type ProposalEnd = (typeof PROPOSAL_ENDS)[number];

/** Further proposals are left out of the figures. The history still has them. */
const MAX_PROPOSAL_ENDS = 200;

export interface Course {
  /** When the customer first wrote, was first answered, and when anybody last spoke. */
  openedAt: number | null;
  firstReplyAt: number | null;
  lastWordAt: number;
  /**
   * Where the conversation stands. `speaking`: the owner has replied and not yet finished. `question`: the
   * customer was asked something. `dropped`: it ended without an answer, and nobody is waiting for one.
   */
  rests: 'unanswered' | 'speaking' | 'answered' | 'question' | 'dropped';
  /**
   * The id of the owner at work. Only its replies count as answers: a notice or an automation's message does
   * not.
   */
  speaker: string | null;
  /** An approval is pending. */
  isWaitingForTeam: boolean;
  /** The last reply to the customer's latest message asks a question. */
  hasAsked: boolean;
  /** The customer's latest message came after an answer. */
  followsAnswer: boolean;
  /** That message is nothing but thanks. */
  isThanks: boolean;
  /** That message has led to a reply or a write. */
  isActedOn: boolean;
  /** An owner has replied, or has had an approval decided. */
  hadOwner: boolean;
  /** A teammate has had a part in it, or it was handed to the team. */
  hadTeam: boolean;
  /** Whoever has owned it, or proposed something on it. */
  agents: string[];
  /** The agent of each proposal that waits, by its intent. */
  proposals: Record<string, string>;
  /** What the team has made of each proposal, with its agent. */
  ends: `${ProposalEnd}:${string}`[];
}

export function newCourse(): Course {
  return {
    openedAt: null,
    firstReplyAt: null,
    lastWordAt: 0,
    rests: 'unanswered',
    speaker: null,
    isWaitingForTeam: false,
    hasAsked: false,
    followsAnswer: false,
    isThanks: false,
    isActedOn: false,
    hadOwner: false,
    hadTeam: false,
    agents: [],
    proposals: {},
    ends: [],
  };
}

/** The course after these further entries. `before` is left as it is. */
export function advanceCourse(before: Course | null, entries: { at: number; entry: Entry }[]): Course {
  const course = before ? structuredClone(before) : newCourse();
  for (const { at, entry } of entries) {
    followProposals(course, entry);
    followConversation(course, entry, at);
  }
  return course;
}

function followConversation(course: Course, entry: Entry, at: number): void {
  switch (entry.type) {
    case 'message':
      return followMessage(course, entry, at);
    case 'routed':
      if (!entry.winner) course.rests = course.isThanks && course.followsAnswer ? 'answered' : 'unanswered';
      return;
    case 'started':
      if (gistOf(entry) !== 'tookBaton') return;
      Object.assign(course, { speaker: entry.actor.id, isWaitingForTeam: false });
      course.hadTeam ||= entry.role === 'execution';
      return addAgent(course, entry.actor.id);
    case 'write.started':
      course.isActedOn = true;
      return;
    case 'delivered':
      return followDelivery(course, entry, at);
    case 'undelivered':
      if (entry.action.type === 'reply') course.rests = 'unanswered';
      return;
    case 'paused':
      course.isWaitingForTeam = entry.reason === 'approval';
      if (entry.reason === 'customer') course.rests = 'question';
      return;
    case 'approval.decided':
      course.hadTeam = course.hadOwner = true;
      course.isWaitingForTeam = false;
      return;
    case 'finished':
      course.speaker = null;
      if (course.rests === 'speaking') course.rests = course.hasAsked ? 'question' : 'answered';
      // Thanks need no reply. An owner that has only asked, or said nothing, has not answered.
      else if (entry.quietly && entry.messageIds.length > 0)
        course.rests = course.followsAnswer ? 'answered' : 'dropped';
      return;
    case 'stopped':
      course.speaker = null;
      if (course.rests === 'question') course.rests = 'dropped';
      return;
    case 'dealt_with':
      Object.assign(course, { hadTeam: true, lastWordAt: at });
      if (course.rests === 'unanswered') course.rests = 'answered';
      return;
    case 'handed_off':
    case 'escalated':
    case 'parked':
    case 'taken_over':
      Object.assign(course, { speaker: null, hadTeam: true, rests: 'unanswered' });
      return;
    default:
  }
}

function followMessage(course: Course, entry: Extract<Entry, { type: 'message' }>, at: number): void {
  if (!gistOf(entry)) return;
  course.hadTeam ||= entry.from === 'teammate';
  if (entry.historical) return;
  if (entry.from === 'customer') {
    course.openedAt ??= at;
    const isFirst = course.rests !== 'unanswered';
    if (isFirst) course.followsAnswer = course.rests === 'answered' || course.rests === 'speaking';
    course.isThanks = Boolean(entry.isThanks) && (isFirst || course.isThanks);
    Object.assign(course, { rests: 'unanswered', lastWordAt: at, isActedOn: false, hasAsked: false });
  } else if (!entry.edits) {
    course.rests = 'answered';
    noteReply(course, at);
  }
}

function followDelivery(
  course: Course,
  { action, by }: Extract<Entry, { type: 'delivered' }>,
  at: number,
): void {
  const hasResolved = by && action.type === 'ticket.updated' && action.ticket.status === 'resolved';
  if (hasResolved && course.isActedOn && !course.hasAsked) course.rests = 'answered';
  else if (hasResolved && course.rests === 'unanswered') course.rests = 'dropped';
  if (action.type !== 'reply' || !by) return;
  Object.assign(course, { isActedOn: true, hasAsked: isQuestion(action.text) });
  if (by.id !== course.speaker || course.isWaitingForTeam) return;
  if (course.rests !== 'question') course.rests = 'speaking';
  course.hadOwner = true;
  noteReply(course, at);
}

function noteReply(course: Course, at: number): void {
  course.lastWordAt = at;
  if (course.openedAt !== null) course.firstReplyAt ??= at;
}

/** Counts what the team does with each proposal. One that a newer draft replaces is not counted. */
function followProposals(course: Course, entry: Entry): void {
  const waiting = Object.keys(course.proposals);
  if (entry.type === 'proposed') {
    course.proposals[entry.intentId] = entry.actor.id;
    addAgent(course, entry.actor.id);
  } else if (entry.type === 'commanded' && entry.command === 'intent.remove') {
    endProposals(course, [entry.intentId ?? ''], 'discarded');
  } else if (entry.type === 'commanded' && entry.command === 'intent.execute') {
    endProposals(course, [entry.intentId ?? ''], entry.edited ? 'edited' : 'sent');
  } else if (entry.type === 'intent' && entry.became === 'in_progress' && entry.kind === 'plan') {
    // Its first step has been executed.
    endProposals(course, [entry.intentId], 'sent');
  } else if (entry.type === 'intent' && entry.became !== 'not_executed') {
    delete course.proposals[entry.intentId];
  } else if (entry.type === 'updated' ? entry.ticket.status === 'resolved' : isTeammateReply(entry)) {
    endProposals(course, waiting, 'discarded');
  }
}

function isTeammateReply(entry: Entry): boolean {
  return entry.type === 'message' && gistOf(entry) === 'teammateReplied' && !entry.historical && !entry.edits;
}

function endProposals(course: Course, intentIds: string[], end: ProposalEnd): void {
  for (const id of intentIds) {
    const agent = course.proposals[id];
    if (agent && course.ends.length < MAX_PROPOSAL_ENDS) course.ends.push(`${end}:${agent}`);
    delete course.proposals[id];
  }
}

function addAgent({ agents }: Course, id: string): void {
  if (!agents.includes(id)) agents.push(id);
}
