import { toMail } from '../../connectors/email/mail.ts';
import { poll } from '../../connectors/email/polling.ts';
import { signed } from './dkim.js';

export const HELP = 'help@shop.example';
export const settings = { id: 'mail', address: HELP, inbox: 'INBOX', folders: {} };

/** A mailbox and a memory, as far as a poll uses them. */
export class Desk {
  settings = settings;
  mails = [];
  flagged = [];
  refusals = 0;
  isConnected = true;
  #entries = new Map();
  #cursor = null;
  memory = {
    keep: async (entries) =>
      entries.forEach((each) => this.#entries.has(each.key) || this.#entries.set(each.key, each)),
    find: async (keys) => keys.flatMap((key) => this.#entries.get(key) ?? []),
    ofTicket: async (id) => [...this.#entries.values()].filter(({ ticketId }) => ticketId === id),
    drop: async (key) => void this.#entries.delete(key),
  };

  folders = async () => ({ all: [], sent: ['Sent'] });
  open = async (folder) => (this.place = { folder, validity: '1' });
  search = async () => this.mails.filter(({ folder }) => folder === this.place.folder).map(({ uid }) => uid);
  latestUids = this.search;
  read = async (_, uids) => this.mails.filter(({ uid }) => uids.includes(uid));
  flag = async ({ subject }) => this.flagged.push(subject);
  download = async ({ body, source }, part) =>
    this.refusals-- > 0 ? Promise.reject(new Error('NO')) : Buffer.from(part ? body : source);

  /** Its text is its subject, its Message-ID, and by default its body. `signer` is a domain. */
  async add(text, from, to, answers = [], { signer, body = text, isInInbox, ...more } = {}) {
    const references = answers.map((each) => `<${each}@a>`).join(' ');
    const fields = {
      'Message-ID': `<${text}@a>`,
      Subject: text,
      From: from,
      To: to,
      References: references,
      ...more,
    };
    const headers = Object.entries(fields)
      .map(([name, value]) => `${name}: ${value}\r\n`)
      .join('');
    const plain = `${headers}\r\n${body}\r\n`;
    const source = signer ? await signed(plain, signer) : plain;
    const isOutgoing = from === HELP && !more['Reply-To'] && !isInInbox;
    const fetched = {
      uid: this.mails.length + 1,
      headers: Buffer.from(source),
      size: source.length,
      bodyStructure: { type: more['Content-Type']?.split(';')[0] ?? 'text/plain' },
    };
    const place = { folder: isOutgoing ? 'Sent' : 'INBOX', isOutgoing };
    this.mails.push({
      ...(await toMail(fetched, place, HELP, ...(this.settings.aliases ?? []))),
      source,
      body,
    });
  }

  forget(prefix) {
    for (const key of this.#entries.keys()) if (key.startsWith(prefix)) this.#entries.delete(key);
  }

  async poll() {
    const { inbound, cursor } = await poll(this.settings, this.memory, this, this.#cursor);
    this.#cursor = cursor;
    return inbound.map(({ ticketId, event }) => ({ ticketId, ...event }));
  }

  async gets(...mail) {
    await this.add(...mail);
    return (await this.poll()).at(-1);
  }
}
