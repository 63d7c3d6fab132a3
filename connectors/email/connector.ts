import type { SearchObject } from 'imapflow';
import type { WireMessage } from '../../client/events.ts';
import type { Target } from '../../domain/config.ts';
import { RemoteError } from '../../plumbing/http.ts';
import { problemWith } from '../api.ts';
import {
  type Connector,
  type ConnectorMemory,
  defineConnector,
  type Mask,
  type Thread,
} from '../connector.ts';
import { contentOf, UNREADABLE } from './content.ts';
import { deliver, isResolved } from './delivering.ts';
import type { Mail } from './mail.ts';
import { type Mailbox, withMailbox } from './mailbox.ts';
import { poll } from './polling.ts';
import { type EmailSettings, problemWithTeam, SETTINGS } from './settings.ts';
import { withSmtp } from './smtp.ts';
import { MailThread } from './thread.ts';

const MAX_FOUND_MAILS = 200;
const MAX_SEARCHED_IDS = 10;
/** The latest mails are always read too, since a server's search may miss a header or a very new mail. */
const LATEST_MAILS = 25;

/** A mailbox as a helpdesk: a thread is a ticket, and what the team sends from it is a teammate's reply. */
export const email = defineConnector({ type: 'email', settings: SETTINGS, create });

function create(settings: EmailSettings, memory: ConnectorMemory, mask: Mask): Connector {
  async function open(ticketId: string, since: string | null): Promise<Thread> {
    const thread = await MailThread.load(settings, memory, ticketId);
    if (!thread) throw new RemoteError('No mail has opened this ticket', { lasting: true });
    return withMailbox(settings, async (mailbox) => {
      const mails = await thread.take(await candidatesFor(settings, mailbox, thread));
      const start = Math.max(
        0,
        mails.findIndex(({ id }) => id === since),
      );
      const messages: WireMessage[] = [];
      for (const mail of mails.slice(start)) {
        // The ticket has these already, and every download delays the reply after the check for a teammate.
        const isKnown = mail.id === since || (since !== null && mail.actionId);
        const content = isKnown ? { text: '' } : await contentOf(mailbox, mail);
        // An unreadable incoming mail is left to the poll.
        // A teammate's reply counts even if it is unreadable.
        if (content || mail.isOutgoing)
          messages.push({ ...thread.messageOf(mail), ...(content ?? UNREADABLE) });
      }
      return {
        messages,
        isResolved: isResolved(mails),
        deliver: (delivery, beforeSending) =>
          deliver({ settings, memory, thread, mails }, delivery, beforeSending),
      };
    });
  }

  return {
    source: {
      everyMs: settings.poll,
      poll: (cursor) => withMailbox(settings, (mailbox) => poll(settings, memory, mailbox, cursor, mask)),
    },
    open,
    check: (targets) => check(settings, targets),
  };
}

/**
 * The mails that may belong to the thread. The Sent folders are read last, so that a teammate's reply is
 * noticed as late as possible before Baton sends its own.
 */
async function candidatesFor(settings: EmailSettings, mailbox: Mailbox, thread: MailThread): Promise<Mail[]> {
  const { all, sent } = await mailbox.folders();
  const { root } = thread.opening;
  const linked = [root, ...thread.messageIds.slice(-MAX_SEARCHED_IDS)].flatMap((id): SearchObject[] => [
    { header: { 'message-id': id } },
    { header: { 'in-reply-to': id } },
  ]);
  const handedOff = Object.values(settings.folders).filter((folder) => all.includes(folder));
  const mails: Mail[] = [];
  for (const folder of new Set([settings.inbox, ...handedOff, ...sent])) {
    const place = await mailbox.open(folder, sent.includes(folder));
    const found = await mailbox.search({ or: [{ header: { references: root } }, ...linked] });
    const uids = new Set([
      ...found.slice(-MAX_FOUND_MAILS),
      ...(await mailbox.latestUids(place, LATEST_MAILS)),
    ]);
    mails.push(...(await mailbox.read(place, [...uids])));
  }
  return mails;
}

async function check(settings: EmailSettings, targets: Target[]): Promise<string[]> {
  const problems = targets.map((target) =>
    'team' in target ? problemWithTeam(settings, target.team) : null,
  );
  const reading = withMailbox(settings, async (mailbox) => {
    const { all, sent } = await mailbox.folders();
    problems.push(await problemWith('inbox', mailbox.open(settings.inbox, false)));
    for (const folder of sent.filter((each) => all.includes(each)))
      problems.push(await problemWith('sent', mailbox.open(folder, true)));
    if (sent.length === 0)
      problems.push("sent: there is no Sent folder, so no teammate's reply would be seen");
    for (const [key, folders] of Object.entries({ sent, folders: Object.values(settings.folders) }))
      for (const folder of folders.filter((each) => !all.includes(each)))
        problems.push(`${key}: there is no folder ${folder}. The mailbox has: ${all.join(', ')}`);
  });
  problems.push(
    await problemWith('imap', reading),
    await problemWith(
      'smtp',
      withSmtp(settings, async () => {}),
    ),
  );
  return problems.filter((problem) => problem !== null);
}
