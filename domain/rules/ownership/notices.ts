import { capabilitiesOf } from '../../model/capabilities.ts';
import { definitionOf } from '../../model/config.ts';
import { inLanguage, type Text } from '../../model/texts.ts';
import type { OwnerTurn, Turn } from '../../model/turn.ts';
import { whyNoMoreReplies } from '../limits.ts';
import { send } from '../outbox.ts';
import { configOf, senderOf } from '../runner/run.ts';
import type { Transition } from '../world.ts';

// What the customer is told at a handoff, or while an approval is awaited. An execution adds no notice, since
// it sends only what the teammate reviewed.

const NOT_APPROVED: Text = [
  { language: 'en', text: 'I am sorry, this was not approved. A colleague will write to you here.' },
  { language: 'de', text: 'Das wurde leider nicht genehmigt. Wir melden uns hier bei Ihnen.' },
];

/** Sends the notice at most once for each customer message, however many calls need an approval. */
export function sendApprovalNotice(transition: Transition, turn: OwnerTurn): void {
  const { approvalNotice } = configOf(transition, turn).policy;
  const givenCount = turn.messageIds.length;
  if (capabilitiesOf(turn).actsForTeammate) return;
  if (!approvalNotice || turn.noticedAfter === givenCount || whyNoMoreReplies(transition)) return;
  turn.noticedAfter = givenCount;
  const text = inLanguage(approvalNotice, transition.ticket.fields.language);
  send(transition, { ...senderOf(turn), isNotice: true }, { type: 'reply', text });
}

/** For a handoff that brings no notice of its own. A customer who was asked to wait always hears of a rejection. */
export function handoffNoticeOf(transition: Transition, turn: Turn, isRejected = false): string | undefined {
  if (capabilitiesOf(turn).actsForTeammate) return undefined;
  const config = configOf(transition, turn);
  const { approvalNotice, rejectionNotice } = config.policy;
  const usual = definitionOf(config, turn.run.actor)?.handoffNotice;
  const notice = isRejected ? (rejectionNotice ?? usual ?? (approvalNotice && NOT_APPROVED)) : usual;
  return notice && inLanguage(notice, transition.ticket.fields.language);
}
