import { createHash } from 'node:crypto';
import type { FetchMessageObject, MessageStructureObject } from 'imapflow';
import type { Address, Email } from 'postal-mime';
import { storable } from '../../store/database.ts';

// What a mail's headers say.

export const ACTION_HEADER = 'X-Baton-Action';
export const [FLAGGED, SEEN, ANSWERED] = ['\\Flagged', '\\Seen', '\\Answered'];
const MAX_PARENTS = 20;
const MESSAGE_ID = /<[^<>\s]{1,400}>/g;
const NO_REPLY = /^(do[._-]?not|no)[._-]?reply\b/;
const MAIL_SYSTEM = /^(mail(er)?[._-]?daemon|mdaemon|post_?master|ndr(?=@)|microsoftexchange[\da-f]{32})\b/;
const MAIL_SYSTEM_NAME = /^(mailer-daemon|mail delivery (sub)?system)\b/i;
const NOT_DELIVERED = /undeliver|unzustellbar|returned|fail|error|(not|non)\W(be )?deliver|non remis/i;
const AUTO_REPLY =
  /^((out of office )?auto(matic)?\W?(reply|response)|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica|automatisch antwoord)$/i;
const AUTO_HEADERS = ['X-Autoreply', 'X-Autorespond', 'X-Amazon-Auto-Reply', 'X-HmXmrOriginalRecipient'];
const BOUNCE_HEADERS = ['X-Failed-Recipients', 'X-MS-Exchange-Message-Is-Ndr'];
/** Where a group that rewrites From says who wrote. */
const ORIGIN_HEADERS = ['X-Original-From', 'X-Original-Sender'];

export const HEADERS = [
  ...['Message-ID', 'In-Reply-To', 'References', 'Date', 'Subject', 'From', 'Reply-To', 'To', 'Cc', 'Bcc'],
  ...['Auto-Submitted', 'Precedence', 'Return-Path', 'List-Id', 'List-Post', 'List-Unsubscribe'],
  ...[...AUTO_HEADERS, ...BOUNCE_HEADERS, ...ORIGIN_HEADERS, 'DKIM-Signature', ACTION_HEADER],
];

export interface MailFolder {
  folder: string;
  /** IMAP's UIDVALIDITY. When it changes, the folder's mails have been given new UIDs. */
  validity: string;
  /** It holds what was sent from the mailbox. */
  isOutgoing: boolean;
}

export interface Mail extends MailFolder {
  uid: number;
  /** The id of its event in Baton. It is the same in every folder and under every UID. */
  id: string;
  messageId: string;
  /** The mails that it answers: the thread's first, and the latest last. */
  parents: string[];
  /** The one to which it is the direct answer. */
  inReplyTo: string | undefined;
  size: number;
  /** How many DKIM signatures it has, valid or not. */
  signatures: number;
  arrivedAt: number;
  writtenAt: number;
  from: string;
  /** Whom an answer would go to. */
  sender: { address: string; name: string };
  to: string[];
  /** Those in To, Cc and Bcc. */
  recipients: string[];
  /** The address of the list or group through which it came. */
  list: string | undefined;
  subject: string;
  isAutomatic: boolean;
  /** A mail system says what became of another mail. */
  isReport: boolean;
  /** If Baton sent this mail, the id of the action. */
  actionId: string | undefined;
  flags: Set<string>;
  structure: MessageStructureObject | undefined;
}

export function shortHash(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 20);
}

export async function toMail(
  fetched: FetchMessageObject,
  place: MailFolder,
  ...ownAddresses: string[]
): Promise<Mail> {
  const { default: PostalMime, addressParser } = await import('postal-mime');
  const { uid, size, flags = new Set(), bodyStructure: structure, internalDate } = fetched;
  // A mail with broken headers must not stop those behind it.
  const head = await PostalMime.parse(fetched.headers ?? '').catch(() => PostalMime.parse(''));
  const own = ownAddresses.map((each) => each.toLowerCase());
  const [from = { address: '', name: '' }] = mailboxesIn([head.from]);
  const replyTo = mailboxesIn(head.replyTo);
  const origins = own.map(domainOf).includes(domainOf(from.address))
    ? mailboxesIn(ORIGIN_HEADERS.flatMap((name) => addressParser(headerOf(head, name))))
    : [];
  const groups = origins.length > 0 ? [...own, from.address] : own;
  const sender = [...replyTo, ...origins].find(({ address }) => !groups.includes(address)) ?? from;
  const list = /mailto:([^\s<>?,]+)/.exec(headerOf(head, 'List-Post').toLowerCase())?.[1];
  const isAutomatic =
    saysAutomatic(head, own.includes(list ?? from.address)) || NO_REPLY.test(sender.address);
  const isReport =
    structure?.type === 'multipart/report' || isByMailSystem(head, isAutomatic ? [sender, from] : [sender]);
  const [given] = idsIn(head.messageId);
  const date = headerOf(head, 'date');
  // Tickets have stored these ids, so who counts as the sender must not change them.
  const named = replyTo.find(({ address }) => address !== own[0]) ?? from;
  const id = shortHash(given ?? size, date, named.address, head.subject, place.isOutgoing);
  const parents = [...new Set([...idsIn(head.references), ...idsIn(head.inReplyTo)])];
  const arrivedAt = new Date(internalDate ?? NaN).getTime() || Date.now();
  return {
    ...place,
    uid,
    id,
    messageId: given ?? `<${id}@baton.invalid>`,
    parents: parents.filter((_, index) => index === 0 || index > parents.length - MAX_PARENTS),
    inReplyTo: idsIn(head.inReplyTo).at(-1) ?? parents.at(-1),
    size: size ?? 0,
    signatures: head.headers.filter(({ key }) => key === 'dkim-signature').length,
    arrivedAt,
    writtenAt: Date.parse(date) || arrivedAt,
    from: from.address,
    sender,
    to: mailboxesIn(head.to).map(({ address }) => address),
    list,
    recipients: mailboxesIn([head.to, head.cc, head.bcc].flat()).map(({ address }) => address),
    subject: head.subject ?? '',
    isAutomatic: isAutomatic || isReport,
    isReport,
    actionId: (place.isOutgoing && headerOf(head, ACTION_HEADER)) || undefined,
    flags,
    structure,
  };
}

/** The support address may itself be a group, which marks every mail as a list's. */
function saysAutomatic(head: Email, isOwnGroup: boolean): boolean {
  const has = (name: string): boolean => headerOf(head, name) !== '';
  const precedence = headerOf(head, 'Precedence');
  const isList = ['List-Id', 'List-Unsubscribe'].some(has) || /^(list|bulk)/i.test(precedence);
  return (
    /^auto-/i.test(headerOf(head, 'Auto-Submitted')) ||
    /^(junk|auto_reply)/i.test(precedence) ||
    hasNoReturnPath(head) ||
    AUTO_HEADERS.some(has) ||
    AUTO_REPLY.test(noticeIn(head.subject)) ||
    (isList && !isOwnGroup)
  );
}

/** A subject alone never decides, since customers write of bounces and of undeliverable parcels too. */
function isByMailSystem(head: Email, senders: Mail['sender'][]): boolean {
  return (
    senders.some(({ address, name }) => MAIL_SYSTEM.test(address) || MAIL_SYSTEM_NAME.test(name)) ||
    (senders[0]?.address === '' && /<>|mailer-daemon|postmaster/i.test(headerOf(head, 'From'))) ||
    head.headers.some(({ key }) => BOUNCE_HEADERS.some((name) => name.toLowerCase() === key)) ||
    (hasNoReturnPath(head) && NOT_DELIVERED.test(noticeIn(head.subject)))
  );
}

function hasNoReturnPath(head: Email): boolean {
  return /^<(>|mailer-daemon\b)/i.test(headerOf(head, 'Return-Path'));
}

/** A program's own words in a subject. After the colon comes the subject of the mail that it is about. */
export function noticeIn(subject = ''): string {
  return subject
    .replace(/^warning:/i, '')
    .replace(/[:：].*/s, '')
    .trim();
}

export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf('@') + 1);
}

export function headerOf({ headers }: Email, name: string): string {
  return headers.find(({ key }) => key === name.toLowerCase())?.value.trim() ?? '';
}

function idsIn(header = ''): string[] {
  return storable(header).match(MESSAGE_ID) ?? [];
}

export function mailboxesIn(addresses: (Address | undefined)[] = []): Mail['sender'][] {
  return addresses
    .flatMap((each) => each?.group ?? each ?? [])
    .flatMap(({ address, name }) => (address ? { address: address.toLowerCase(), name } : []));
}
