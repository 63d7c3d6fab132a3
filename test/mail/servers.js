import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../../plumbing/ports.ts';
import { startDns } from '../support/dkim.js';
import { startStandIn } from '../support/stand-in.js';
import { until } from '../support/until.js';

export const PASSWORD = 'p@ss/word-41c7';

/**
 * Real Dovecot for IMAP and for submission, which relays to a real Mailpit. Any user can log in, with
 * `PASSWORD` or with a token in `tokens`, which maps each to its user. DNS knows people.example.
 */
export async function startMailServers() {
  const folder = await mkdtemp(join(tmpdir(), 'baton-mail-'));
  await chmod(folder, 0o755);
  await mkdir(join(folder, 'mail'));
  await chmod(join(folder, 'mail'), 0o777);
  const ports = {};
  for (const name of ['imap', 'submission', 'relay', 'api']) ports[name] = await freePort();
  const tokens = new Map();
  const introspection = await startStandIn(({ body: { token } }) => ({
    body: { active: tokens.has(token), email: tokens.get(token) },
  }));
  const oauth = `introspection_mode = post\nintrospection_url = ${introspection.url}\nactive_attribute = active\nactive_value = true\n`;
  await writeFile(join(folder, 'oauth.conf'), oauth);
  await writeFile(join(folder, 'dovecot.conf'), dovecotConfig(folder, ports));

  const mailpit = ['--smtp', `127.0.0.1:${ports.relay}`, '--listen', `127.0.0.1:${ports.api}`, '--max', '0'];
  mailpit.push('--disable-version-check', '--smtp-disable-rdns', '--smtp-allowed-recipients', '\\.example$');
  const children = [
    spawn(process.env.DOVECOT ?? '/usr/sbin/dovecot', ['-F', '-c', join(folder, 'dovecot.conf')], {
      stdio: ['ignore', 'ignore', 'inherit'],
    }),
    spawn(process.env.MAILPIT ?? 'mailpit', mailpit, { stdio: 'ignore' }),
  ];
  await Promise.all(children.map((child) => once(child, 'spawn')));
  for (const port of Object.values(ports))
    await until(async () => {
      const socket = connect(port, '127.0.0.1');
      return once(socket, 'connect').then(() => Boolean(socket.destroy()));
    });
  const smtp = await startSmtpTap(ports.submission);
  const dns = await startDns('people.example');

  const api = (path) => fetch(`http://127.0.0.1:${ports.api}/api/v1${path}`);
  return {
    folder,
    imapPort: ports.imap,
    smtp,
    dns,
    tokens,
    /** The source of every mail that has gone out to this address, oldest first. */
    async mailsTo(address) {
      const { messages } = await (
        await api(`/search?limit=1000&query=${encodeURIComponent(`to:${address}`)}`)
      ).json();
      return Promise.all(
        messages.toReversed().map(async ({ ID }) => (await api(`/message/${ID}/raw`)).text()),
      );
    },
    countMails: async () => (await (await api('/messages?limit=1')).json()).total,
    async stop() {
      dns.stop();
      await Promise.all([
        smtp.close(),
        introspection.close(),
        ...children.map((child) => child.kill() && once(child, 'exit')),
      ]);
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/**
 * Passes SMTP through. Each function in `interceptors` gets one mail, as `store`, which hands it to the
 * server. What it gives is said in place of the server's answer, and 'hang up' closes the connection.
 */
async function startSmtpTap(target) {
  const interceptors = [];
  const sockets = new Set();
  const server = createServer((client) => {
    const upstream = connect(target, '127.0.0.1');
    const hangUp = () => [client, upstream].forEach((socket) => socket.destroy());
    for (const socket of [client, upstream]) sockets.add(socket.on('error', hangUp).on('close', hangUp));
    let held = null;
    let isMuted = false;
    upstream.on('data', (chunk) => {
      if (/^354/m.test(String(chunk)) && interceptors.length > 0) held = '';
      if (!isMuted) client.write(chunk);
    });
    async function intercept(mail) {
      isMuted = true;
      let answer;
      const store = async () => {
        upstream.write(mail);
        [answer] = await once(upstream, 'data');
      };
      const said = (await interceptors.shift()(store)) ?? answer;
      if (said === 'hang up') hangUp();
      else client.end(said);
    }
    client.on('data', (chunk) => {
      if (held === null) return void upstream.write(chunk);
      held += String(chunk);
      if (!held.endsWith('\r\n.\r\n')) return;
      void intercept(held);
      held = null;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: server.address().port,
    interceptors,
    close() {
      for (const socket of sockets) socket.destroy();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

function dovecotConfig(folder, ports) {
  const { uid, gid, username } = userInfo();
  const owner = uid === 0 ? 'uid=65534 gid=65534' : `uid=${uid} gid=${gid}`;
  const users =
    uid === 0
      ? ''
      : `default_login_user = ${username}\ndefault_internal_user = ${username}\ndefault_internal_group = ${username}`;
  const service = (name, protocol, port, more = '') =>
    `service ${name} {\n chroot =\n inet_listener ${protocol} {\n port = ${port}\n }\n${more}}`;
  return `
base_dir = ${folder}/run
state_dir = ${folder}/run
log_path = ${folder}/dovecot.log
${users}
protocols = imap submission
listen = 127.0.0.1
hostname = mail.example
ssl = no
auth_mechanisms = plain login xoauth2
auth_failure_delay = 0
mail_fsync = never
mail_location = maildir:${folder}/mail/%u
submission_relay_host = 127.0.0.1
submission_relay_port = ${ports.relay}
${service('imap-login', 'imap', ports.imap, 'inet_listener imaps {\n port = 0\n }\n')}
${service('submission-login', 'submission', ports.submission)}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
passdb {
  driver = oauth2
  mechanisms = xoauth2
  args = ${folder}/oauth.conf
}
passdb {
  driver = static
  mechanisms = plain login
  args = password=${PASSWORD}
}
userdb {
  driver = static
  args = allow_all_users=yes ${owner} home=${folder}/mail/%u
}
namespace inbox {
  inbox = yes
  mailbox Sent {
    auto = create
    special_use = \\Sent
  }
  mailbox Returns {
    auto = create
  }
}
`;
}
