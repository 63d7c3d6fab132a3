import { unescape } from 'node:querystring';
import { withToken } from '../../plumbing/oauth.ts';
import type { EmailSettings } from './settings.ts';

const PORTS: Record<string, number> = { 'imap:': 143, 'imaps:': 993, 'smtp:': 587, 'smtps:': 465 };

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
  { auth, address }: EmailSettings,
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
  return auth && !password ? withToken(auth, (token) => use(loginWith(token))) : use(loginWith());
}
