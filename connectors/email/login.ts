import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { unescape } from 'node:querystring';
import { z } from 'zod';
import { type RefreshTokens, withToken } from '../../plumbing/oauth.ts';
import type { ConnectorMemory, Remembered } from '../connector.ts';
import type { EmailSettings } from './settings.ts';

const PORTS: Record<string, number> = { 'imap:': 143, 'imaps:': 993, 'smtp:': 587, 'smtps:': 465 };

const CIPHER = 'aes-256-gcm';
const [IV_BYTES, TAG_BYTES] = [12, 16];
/** No ticket has this id, so no erasure takes what is remembered under it. */
const NO_TICKET = '';

export const TIMEOUTS = { connectionTimeout: 20_000, greetingTimeout: 20_000, socketTimeout: 30_000 };

export interface Login {
  host: string;
  port: number;
  /** A password travels in the clear only within this machine. */
  tls: 'implicit' | 'starttls' | 'none';
  user: string;
  password: string;
  accessToken: string | undefined;
}

/** With OAuth, `use` is tried again with a new token if it throws a `RemoteError` with the status 401. */
export function withLogin<Result>(
  { auth, address, refreshTokens }: EmailSettings,
  serverUrl: string,
  use: (login: Login) => Promise<Result>,
): Promise<Result> {
  const { protocol, hostname, port, username, password } = new URL(serverUrl);
  const host = hostname.replaceAll(/[[\]]/g, '');
  const isLocal = /^(localhost|127(\.\d+){3}|::1)$/.test(host);
  const loginWith = (accessToken?: string): Login => ({
    host,
    port: Number(port || PORTS[protocol]),
    tls: protocol.endsWith('s:') ? 'implicit' : isLocal ? 'none' : 'starttls',
    user: unescape(username) || address,
    password: unescape(password),
    accessToken,
  });
  return auth && !password
    ? withToken({ ...auth, refreshTokens }, (token) => use(loginWith(token)))
    : use(loginWith());
}

/**
 * The successors of the configured token, sealed with a key that is derived from it. So the database alone
 * gives none away, and another configured token starts afresh.
 */
export function refreshTokensIn(memory: ConnectorMemory, configured: string): RefreshTokens {
  const derived = (use: string): Buffer => Buffer.from(hkdfSync('sha256', configured, '', use, 32));
  const [secret, prefix] = [derived('key'), `token:${derived('name').toString('hex')}:`];
  const entries = async (): Promise<Remembered[]> =>
    (await memory.ofTicket(NO_TICKET)).filter(({ key }) => key.startsWith(prefix));
  return {
    async latest() {
      const entry = (await entries()).at(-1);
      if (!entry) return undefined;
      const data = Buffer.from(z.string().parse(entry.value), 'base64');
      const decipher = createDecipheriv(CIPHER, secret, data.subarray(0, IV_BYTES));
      decipher.setAuthTag(data.subarray(-TAG_BYTES));
      return Buffer.concat([
        decipher.update(data.subarray(IV_BYTES, -TAG_BYTES)),
        decipher.final(),
      ]).toString();
    },
    async keep(token) {
      const iv = randomBytes(IV_BYTES);
      const cipher = createCipheriv(CIPHER, secret, iv);
      const value = Buffer.concat([iv, cipher.update(token), cipher.final(), cipher.getAuthTag()]).toString(
        'base64',
      );
      // Only what was there before is dropped, so two workers at once leave a token.
      const older = await entries();
      await memory.keep([{ key: prefix + iv.toString('hex'), ticketId: NO_TICKET, value }]);
      for (const { key } of older) await memory.drop(key);
    },
  };
}
