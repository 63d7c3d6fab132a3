import { once } from 'node:events';
import { promisify } from 'node:util';
import { z } from 'zod';
import { messageOf } from '../../domain/model/errors.ts';
import { RemoteError } from '../../plumbing/http.ts';
import { type Login, TIMEOUTS, withLogin } from './login.ts';
import type { EmailSettings } from './settings.ts';

/** Its `RemoteError` has `hadNoEffect` only if the server said no. */
export type Submit = (to: string, source: Buffer) => Promise<void>;

const smtpError = z.object({ code: z.string(), responseCode: z.number() }).partial();

/** Logs in first, so that whatever `use` checks is checked right before the mail goes. */
export function withSmtp(settings: EmailSettings, use: (submit: Submit) => Promise<void>): Promise<void> {
  return withLogin(settings, settings.smtp, (login) => converse(login, settings.address, use));
}

async function converse(
  { host, port, tls, user, password, accessToken }: Login,
  from: string,
  use: (submit: Submit) => Promise<void>,
): Promise<void> {
  const { default: SMTPConnection } = await import('nodemailer/lib/smtp-connection');
  const { default: XOAuth2 } = await import('nodemailer/lib/xoauth2');
  const security = { secure: tls === 'implicit', requireTLS: tls === 'starttls', ignoreTLS: tls === 'none' };
  const connection = new SMTPConnection({ host, port, ...security, ...TIMEOUTS });
  connection.on('error', () => {});
  const broken = once(connection, 'end').then(() => Promise.reject(new Error('the connection was closed')));
  broken.catch(() => {});
  const answerTo = (task: string, command: Promise<unknown>): Promise<unknown> =>
    Promise.race([command, broken]).catch((error: unknown) => Promise.reject(failureOf(task, error)));
  try {
    await answerTo('connect', promisify(connection.connect.bind(connection))());
    const auth = accessToken
      ? { user, oauth2: new XOAuth2({ user, accessToken }) }
      : { user, pass: password };
    if (accessToken || (password && connection.allowsAuth))
      await answerTo('log in', promisify(connection.login.bind(connection))(auth));
    await use(async (to, source) => {
      await answerTo('send', promisify(connection.send.bind(connection))({ from, to }, source));
    });
    connection.quit();
  } catch (error) {
    connection.close();
    throw error;
  }
}

function failureOf(task: string, error: unknown): RemoteError {
  const { code, responseCode } = smtpError.safeParse(error).data ?? {};
  const isRefused = code === 'EAUTH' && (responseCode ?? 500) >= 500;
  return new RemoteError(`Could not ${task} over SMTP: ${messageOf(error)}`, {
    lasting: isRefused || (responseCode ?? 0) >= 500,
    status: isRefused ? 401 : undefined,
    hadNoEffect: responseCode !== undefined && responseCode >= 400,
  });
}
