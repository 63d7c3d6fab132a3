import { randomUUID } from 'node:crypto';
import { ImapFlow } from 'imapflow';
import MailComposer from 'nodemailer/lib/mail-composer';
import PostalMime from 'postal-mime';
import { HEADERS, toMail } from '../../connectors/email/mail.ts';
import { signed } from '../support/dkim.js';
import { PASSWORD } from './servers.js';

export const newAddress = (name) => `${name}-${randomUUID().slice(0, 8)}@people.example`;
export const newMessageId = () => `<${randomUUID()}@people.example>`;

/** A new mailbox, and the mail programs of those who write to it and from it. */
export async function openMailbox(servers) {
  const address = `help-${randomUUID().slice(0, 8)}@shop.example`;
  const login = `${encodeURIComponent(address)}:${encodeURIComponent(PASSWORD)}@127.0.0.1`;
  const auth = { user: address, pass: PASSWORD };
  const client = new ImapFlow({
    host: '127.0.0.1',
    port: servers.imapPort,
    auth,
    logger: false,
    disableAutoIdle: true,
  });
  await client.connect();

  async function inFolder(folder, use) {
    const lock = await client.getMailboxLock(folder);
    await client.noop();
    return use().finally(() => lock.release());
  }

  /** Gives the mail as the connector reads it. `signer` is the domain that signs it. */
  async function put(folder, { arrivedAt, raw, signer, ...fields }) {
    const plain = raw ?? (await new MailComposer({ newline: 'windows', ...fields }).compile().build());
    const source = signer ? await signed(plain, signer) : plain;
    return inFolder(folder, async () => {
      const { uid } = await client.append(folder, source, [], arrivedAt && new Date(arrivedAt));
      const fetched = await client.fetchOne(uid, { headers: HEADERS, size: true }, { uid: true });
      return toMail(fetched, { folder, isOutgoing: folder !== 'INBOX' }, address);
    });
  }

  return {
    address,
    client,
    inFolder,
    imap: `imap://${login}:${servers.imapPort}`,
    smtp: `smtp://${login}:${servers.smtp.port}`,
    receive: (fields) => put('INBOX', { to: address, subject: 'My lamp', ...fields }),
    send: (fields, folder = 'Sent') => put(folder, { from: address, subject: 'Re: My lamp', ...fields }),
    /** The flags of the mails in a folder that this address wrote. */
    flagsOf: (from, folder = 'INBOX') =>
      inFolder(folder, async () => {
        const uids = await client.search({ from }, { uid: true });
        const mails = uids.length > 0 ? await client.fetchAll(uids, { flags: true }, { uid: true }) : [];
        return mails.map(({ flags }) =>
          [...flags].filter((flag) => flag !== '\\Recent').toSorted((a, b) => a.localeCompare(b)),
        );
      }),
    /** What has reached this address. */
    mailsTo: async (to) => Promise.all((await servers.mailsTo(to)).map((source) => PostalMime.parse(source))),
    close: () => client.logout(),
  };
}

/** The headers with which a mail program answers. */
export const answering = ({ messageId, parents, references = '' }) => ({
  inReplyTo: messageId,
  references: [...(parents ?? references.split(/\s+/).filter(Boolean)), messageId],
});
