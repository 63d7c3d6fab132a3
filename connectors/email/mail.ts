import { createHash } from 'node:crypto';
import type { FetchMessageObject, MessageStructureObject } from 'imapflow';
import type { Address, Email } from 'postal-mime';
import { storable } from '../../store/database.ts';

// What a mail's headers say.

export const ACTION_HEADER = 'X-Baton-Action';
export const [FLAGGED, SEEN, ANSWERED] = ['\\Flagged', '\\Seen', '\\Answered'];
const MAX_PARENTS = 20;
const MESSAGE_ID = /<[^<>\s]{1,400}>/g;
const MACHINE = /^(mailer-daemon|postmaster|(do[._-]?not|no)[._-]?reply)\b/;

export const HEADERS = [
  ...['Message-ID', 'In-Reply-To', 'References', 'Date', 'Subject', 'From', 'Reply-To', 'To', 'Cc', 'Bcc'],
  ...['Auto-Submitted', 'Precedence', 'Return-Path', 'List-Id', 'List-Post', 'List-Unsubscribe'],
  ...['X-Autoreply', 'X-Autorespond', 'DKIM-Signature', ACTION_HEADER],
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
  recipients: string[];
  subject: string;
  isAutomatic: boolean;
  /** It says that a mail was not delivered, and not just that this is taking long. */
  isBounce: boolean;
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
  ownAddress: string,
): Promise<Mail> {
  const { default: PostalMime } = await import('postal-mime');
  const { uid, size, flags = new Set(), bodyStructure: structure, internalDate } = fetched;
  // A mail with broken headers must not stop those behind it.
  const head = await PostalMime.parse(fetched.headers ?? '').catch(() => PostalMime.parse(''));
  const own = ownAddress.toLowerCase();
  const [from = { address: '', name: '' }] = mailboxesIn([head.from]);
  const sender = mailboxesIn(head.replyTo).find(({ address }) => address !== own) ?? from;
  const [given] = idsIn(head.messageId);
  const date = headerOf(head, 'date');
  const id = shortHash(given ?? size, date, sender.address, head.subject, place.isOutgoing);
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
    recipients: mailboxesIn([head.to, head.cc, head.bcc].flat()).map(({ address }) => address),
    subject: head.subject ?? '',
    isAutomatic:
      isAutomatic(head, own) || MACHINE.test(sender.address) || structure?.type === 'multipart/report',
    isBounce:
      /^(mailer-daemon|postmaster)@/.test(from.address) &&
      !/delay|warning|success|verzöger/i.test(head.subject ?? ''),
    actionId: (place.isOutgoing && headerOf(head, ACTION_HEADER)) || undefined,
    flags,
    structure,
  };
}

function isAutomatic(head: Email, ownAddress: string): boolean {
  const has = (name: string): boolean => headerOf(head, name) !== '';
  // The support address may itself be a group, which marks every mail as a list's.
  const isList = ['List-Id', 'List-Unsubscribe'].some(has) || /^list/i.test(headerOf(head, 'Precedence'));
  const isOwnGroup = headerOf(head, 'List-Post').toLowerCase().includes(`mailto:${ownAddress}`);
  return (
    /^auto-/i.test(headerOf(head, 'Auto-Submitted')) ||
    /^(bulk|junk|auto_reply)/i.test(headerOf(head, 'Precedence')) ||
    headerOf(head, 'Return-Path') === '<>' ||
    ['X-Autoreply', 'X-Autorespond'].some(has) ||
    (isList && !isOwnGroup)
  );
}

function headerOf({ headers }: Email, name: string): string {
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
