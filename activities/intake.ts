import { createHash } from 'node:crypto';
import { z } from 'zod';
import { objectionsInHistory, sendersOf, type Written } from '../agents/senders.ts';
import { MAX_REASON_CHARACTERS, parseSignal, type ValidEvent } from '../client/events.ts';
import { hintsFor, type Masking, unsendableReply, withMaskedTexts } from '../client/redaction.ts';
import { describeProblem, fieldName } from '../config/problems.ts';
import type { Mask } from '../connectors/connector.ts';
import { newTextOf } from '../connectors/mail/index.ts';
import { withoutKnownSignature } from '../connectors/mail/signature.ts';
import { withSecondOpinion } from '../connectors/second-opinion.ts';
import { byId, type Redaction } from '../domain/model/config.ts';
import { isReport, type Message, type MessageEvent, type TicketEvent } from '../domain/model/events.ts';
import { normalize } from '../domain/model/texts.ts';
import type { Ticket } from '../domain/model/ticket.ts';
import { DEFAULT_REDACTIONS, hasUnexplainedMask, masked } from '../domain/redaction/mask.ts';
import { askedFor } from '../domain/redaction/signs.ts';
import { hasGivenLanguage } from '../domain/rules/fields.ts';
import { latestEditOf } from '../domain/rules/ownership/messages.ts';
import type { Input } from '../domain/transition.ts';
import { isBareThanks } from '../matching/courtesies.ts';
import { detectLanguage } from '../matching/language.ts';
import { type Database, storable } from '../store/database.ts';
import { lastSaid, MAX_READ_CHARACTERS, messagesById, publicMessages } from '../store/messages.ts';

const MAX_QUOTED_MESSAGES = 20;

const customerMessage = z.object({
  type: z.literal('message'),
  from: z.literal('customer'),
  text: z.string(),
});

type Content = Pick<Message, 'text' | 'original'>;

interface ReadEvent {
  /** The id under which it counts once. */
  id: string;
  /** With `asItCame`, the text is masked, but neither cleaned up nor looked at. */
  inputFor(db: Database, ticket: Ticket, asItCame?: boolean, redact?: Redaction[]): Promise<Input>;
}

/** The ticket that an event is read for. */
interface Recipient {
  db: Database;
  ticket: Ticket;
  /** For what is compared with the event. Baton's own replies, and messages from before the policy, are stored whole. */
  mask: Mask;
}

/** Turns whatever a signal carried into an input for the rules. */
export function readEvent(payload: unknown, receivedAt: number): ReadEvent {
  const parsed = parseSignal(payload);
  if (parsed.success) {
    const { data } = parsed;
    return {
      id: data.id,
      async inputFor(db, ticket, asItCame = false, kinds = DEFAULT_REDACTIONS) {
        const masking: Masking = { kinds, lastSaid: (id, by) => lastSaid(db, id, by) };
        // A plain signal has passed nothing that knows the policy.
        const problem = await unsendableReply(ticket.id, data, masking);
        if (problem) return { type: 'invalid', reason: describeProblem(problem) };
        const hints = await hintsFor(ticket.id, data, masking);
        const recipient = { db, ticket, mask: (text: string) => masked(text, kinds, hints) };
        const event = isReport(data) ? withMaskedTexts(data, kinds, hints) : data;
        return {
          type: 'event',
          event: await toTicketEvent(recipient, event, receivedAt, asItCame),
        };
      },
    };
  }
  const problems = parsed.error.issues.map(
    ({ path, message }) => `${fieldName(path) || 'event'}: ${message}`,
  );
  return {
    // Temporal may redo a workflow task, so a malformed event needs an id too.
    id: `invalid:${createHash('sha256')
      .update(JSON.stringify([payload]))
      .digest('hex')}`,
    inputFor: async () => ({
      type: 'invalid',
      reason: problems.join('; ').slice(0, MAX_REASON_CHARACTERS),
      isCustomerMessage: customerMessage.safeParse(payload).success,
    }),
  };
}

async function toTicketEvent(
  recipient: Recipient,
  event: ValidEvent,
  receivedAt: number,
  asItCame: boolean,
): Promise<TicketEvent> {
  const { db, ticket, mask } = recipient;
  const { fields } = ticket;
  const at = event.at ? Date.parse(event.at) : receivedAt;
  if (event.type === 'message.failed') {
    const [failed] = await messagesById(db, ticket.id, [event.messageId]);
    return { ...event, at, reason: event.reason || 'no reason given', text: failed?.text ?? '' };
  }
  if (event.type !== 'message') return { ...event, at };
  const { html, text, newText, attachments = [], ...rest } = event;
  const isMail = normalize(event.ticket?.channel ?? fields.channel ?? (html ? 'email' : '')) === 'email';
  const isCut = isMail && !event.private && !asItCame;
  let content: Content = asItCame ? { text: text ?? html ?? '' } : newTextOf({ text, html }, isCut);
  if (isCut && newText)
    content = await reconsidered(recipient, content, { whole: text ?? '', helpdesks: newText }, at);
  // A number that shows only once the markup is gone cannot be masked in the original, which goes.
  if (html && mask(content.text) !== content.text) content = { text: mask(content.text) };
  const isRead = !asItCame && event.from === 'customer';
  const isSettled =
    event.ticket?.language || hasGivenLanguage(ticket) || (event.thirdParty && fields.language);
  return {
    ...rest,
    at,
    ...content,
    detectedLanguage: isRead && !isSettled ? await detectLanguage(content.text, fields.language) : undefined,
    isThanks:
      (isRead &&
        attachments.length === 0 &&
        (await saysOnlyThanks(recipient, { ...rest, at, ...content }))) ||
      undefined,
    isMaskedAnswer: (isRead && (await isMaskedAnswer(recipient, content.text))) || undefined,
    attachments,
    private: event.private ?? false,
    automated: event.automated ?? false,
    historical: event.historical ?? false,
    earlier: event.edits ? await earlierOf(recipient, event.edits, { ...content, attachments }) : undefined,
  };
}

async function saysOnlyThanks(
  { db, ticket }: Recipient,
  message: Written & Pick<MessageEvent, 'ticket'>,
): Promise<boolean> {
  if (message.text.length > MAX_READ_CHARACTERS) return false;
  const customer = { ...ticket.fields.customer, ...message.ticket?.customer };
  const senderOf = await sendersOf(db, ticket.id, customer, [message]);
  if (!isBareThanks(withoutKnownSignature(message.text, senderOf(message)))) return false;
  return !message.original || (await objectionsInHistory(db, ticket.id, [message])).flat().length === 0;
}

/** Whoever masked it could not see the question, or the question also spoke of a card. */
async function isMaskedAnswer({ db, ticket }: Recipient, text: string): Promise<boolean> {
  return hasUnexplainedMask(text) && askedFor(await lastSaid(db, ticket.id, 'shop')) !== null;
}

async function reconsidered(
  { db, ticket, mask }: Recipient,
  content: Content,
  cuts: { whole: string; helpdesks: string },
  writtenAt: number,
): Promise<Content> {
  const original = content.original ?? content.text;
  const earlier = (await publicMessages(db, ticket.id, MAX_QUOTED_MESSAGES)).filter(
    ({ at }) => at <= writtenAt,
  );
  const text = withSecondOpinion(
    { ...cuts, own: content.text },
    earlier.map((message) => mask(message.text)),
  );
  return text === content.text ? content : { text, original };
}

/** Helpdesks report that a message has changed, and not whether its words have. */
async function earlierOf(
  { db, ticket, mask }: Recipient,
  firstId: string,
  edit: Pick<Message, 'text' | 'attachments'>,
): Promise<MessageEvent['earlier']> {
  const latestId = latestEditOf(ticket, firstId)?.id ?? firstId;
  const stored = await messagesById(db, ticket.id, [firstId, latestId]);
  const latest = byId(stored, latestId);
  // A helpdesk's API and its webhooks can differ in how they break lines.
  const squeezed = (text: string): string => text.replaceAll(/[\s\\]/g, '');
  // Postgres counts code points.
  const read = Array.from(storable(edit.text)).slice(0, MAX_READ_CHARACTERS).join('');
  return {
    writtenAt: byId(stored, firstId)?.at ?? null,
    isSame:
      latest !== undefined &&
      squeezed(mask(latest.text)) === squeezed(read) &&
      latest.attachments.length >= edit.attachments.length,
  };
}
