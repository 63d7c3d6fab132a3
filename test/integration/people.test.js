import { randomUUID } from 'node:crypto';
import { Assembly } from '../../baton.ts';
import { useBaton } from '../support/baton.js';
import { CLIENT, startIdentityProvider } from '../support/identity-provider.js';
import { addUser, call, forgetEverybody, NEEDS_APPROVAL, removeUser, TOKENS } from '../support/people.js';
import { runCli } from '../support/processes.js';
import { until } from '../support/until.js';

jest.mock('openid-client', () => require('../support/require-module.js').requireModule('openid-client'));

const GRACE = 'grace@shop.example';
const baton = useBaton({ proxy: true, keepsSchedules: false });
let provider, gateway, second;

const start = (oidc) =>
  baton.startGateway({ tokens: TOKENS, localOnly: false, oidc: { ...provider.options, ...oidc } });
const me = (token, at = gateway) => call(at, token, 'GET /v1/me');
const send = (token, ticketId, event, at = gateway) =>
  call(at, token, `POST /v1/tickets/${ticketId}/events`, { id: randomUUID(), ...event });
const rows = (table) => baton.store.db.selectFrom(table).selectAll().execute();
const hello = { type: 'message', from: 'customer', text: 'Hello' };

beforeAll(async () => {
  provider = await startIdentityProvider('https://shop.example/baton/console/');
  [gateway, second] = [await start(), await start()];
  await baton.configure(NEEDS_APPROVAL);
});
beforeEach(async () => {
  provider.trouble = null;
  await until(() => forgetEverybody(baton.store));
});
afterAll(() => Promise.all([gateway.stop(), second.stop(), provider.close()]));

describe('a personal token', () => {
  test('stands for its person on every gateway, until it is revoked', async () => {
    const token = await addUser(gateway, ' Ada/Müller ', 'viewer');
    expect((await me(token, second)).body).toEqual({ name: 'Ada/Müller', role: 'viewer' });
    expect((await removeUser(gateway, 'ADA/MÜLLER')).status).toBe(200);
    expect((await me(token, second)).status).toBe(401);
    expect((await removeUser(gateway, 'Ada/Müller')).status).toBe(404);
  });

  test('is not listed, stored or logged', async () => {
    const token = await addUser(gateway, 'ada', 'teammate');
    const { body } = await call(gateway, TOKENS.admin, 'GET /v1/users');
    expect(body).toEqual({ users: [{ name: 'ada', role: 'teammate', createdAt: expect.any(String) }] });
    expect(JSON.stringify(await rows('users'))).not.toContain(token.slice(-20));
    expect(baton.logs.join()).not.toContain(token.slice(-20));
  });

  test('is not replaced by adding its name again, in any letter case', async () => {
    const token = await addUser(gateway, 'ada', 'viewer');
    await expect(addUser(gateway, 'Ada', 'admin')).rejects.toThrow(/^409/);
    expect((await me(token)).body).toEqual({ name: 'ada', role: 'viewer' });
  });

  test.each([
    ['a blank name', ' ', 'admin'],
    ['a long name', 'a'.repeat(321), 'admin'],
    ['an invisible character', 'a\u200Bda', 'admin'],
    ['a name that no URL can carry', '..', 'admin'],
    ['an unknown role', 'ada', 'owner'],
  ])('is not made for %s', async (_, name, role) => {
    await expect(addUser(gateway, name, role)).rejects.toThrow(/^400/);
  });

  test('counts where no login is needed, with its role', async () => {
    const token = await addUser(gateway, 'vic', 'viewer');
    expect((await me(null, baton.gateway)).body).toEqual({ name: null, role: 'admin' });
    expect((await send(token, 'T-1', hello, baton.gateway)).status).toBe(403);
    await removeUser(gateway, 'vic');
    expect((await me(token, baton.gateway)).status).toBe(401);
  });

  test('gets a 503 while Postgres is down, and a shared token still brings events in', async () => {
    const token = await addUser(gateway, 'ada', 'teammate');
    baton.postgres.cut();
    expect((await me(token)).status).toBe(503);
    expect((await me('wrong')).status).toBe(401);
    expect((await send(TOKENS.api, randomUUID(), { type: 'ticket.updated', ticket: {} })).status).toBe(202);
  });

  test('is made, used and revoked on the command line', async () => {
    const user = (env, ...args) => runCli(['user', ...args, '--url', gateway.url], { env });
    const shared = { BATON_API_TOKEN: TOKENS.api, BATON_ADMIN_TOKEN: TOKENS.admin };
    const added = await user(shared, 'add', 'ada', '--role', 'admin');
    const personal = { BATON_API_TOKEN: TOKENS.api, BATON_TOKEN: added.stdout.trim() };
    expect((await user(personal, 'list')).stdout).toBe('admin     ada\n');
    expect((await user(personal, 'remove', 'ada')).stdout).toBe('Removed ada.\n');
    expect(await rows('users')).toEqual([]);
  });
});

describe('roles', () => {
  test.each([
    ['GET /v1/tickets', undefined, { viewer: 200, teammate: 200, admin: 200 }],
    ['POST /v1/tickets/T-1/events', { id: 'm1', ...hello }, { viewer: 403, teammate: 202, admin: 202 }],
    ['POST /v1/route', { text: 'Hello' }, { viewer: 403, teammate: 200, admin: 200 }],
    ['POST /codec/decode', {}, { viewer: 403, teammate: 200, admin: 200 }],
    ['GET /v1/config', undefined, { viewer: 403, teammate: 403, admin: 200 }],
    ['PUT /v1/config', { agnets: [] }, { viewer: 403, teammate: 403, admin: 400 }],
    ['GET /v1/users', undefined, { viewer: 403, teammate: 403, admin: 200 }],
    ['POST /v1/users', { name: 'new', role: 'admin' }, { viewer: 403, teammate: 403, admin: 201 }],
    ['DELETE /v1/users/nobody', undefined, { viewer: 403, teammate: 403, admin: 404 }],
    ['DELETE /v1/tickets/T-2', undefined, { viewer: 403, teammate: 403, admin: 404 }],
  ])('%s', async (route, body, expected) => {
    const statuses = {};
    for (const role of Object.keys(expected))
      statuses[role] = (await call(gateway, await addUser(gateway, role, role), route, body)).status;
    expect(statuses).toEqual(expected);
  });

  test('a refusal names the role that is needed', async () => {
    const { body } = await call(gateway, await addUser(gateway, 'ada', 'teammate'), 'GET /v1/users');
    expect(body.detail).toBe('This needs the role admin, and ada has the role teammate.');
  });

  test('the API token is the wrong token for users', async () => {
    expect((await call(gateway, TOKENS.api, 'GET /v1/users')).status).toBe(401);
  });

  test.each([
    ['viewer', 403],
    ['teammate', 200],
  ])("a %s's token as Temporal Web's password gets %i", async (role, status) => {
    const authorization = `Basic ${btoa(`me:${await addUser(gateway, 'ada', role)}`)}`;
    expect((await fetch(`${gateway.url}/codec/login`, { headers: { authorization } })).status).toBe(status);
  });
});

describe('the name on an approval', () => {
  let ticket, decision;
  const decided = () => until(async () => (await ticket.history('approval.decided'))[0] ?? false);

  beforeEach(async () => {
    ticket = baton.ticket();
    const { pause } = await ticket.customer('Refund it');
    decision = { type: 'approval.decided', pauseId: pause.id, approved: true };
  });

  test("is the person's own, whatever the body says", async () => {
    const ada = await addUser(gateway, 'ada', 'teammate');
    const refused = await send(ada, ticket.id, { ...decision, by: GRACE });
    expect(refused.body.detail).toBe('ada is not in policy.approvers.');

    await send(await addUser(gateway, GRACE, 'teammate'), ticket.id, {
      ...decision,
      by: 'eve',
      claimed: true,
    });
    const entry = await decided();
    expect(entry.by).toBe(GRACE);
    expect(entry).not.toHaveProperty('claimed');
  });

  test('cannot be borrowed for a note', async () => {
    const note = { type: 'message', from: 'teammate', private: true, text: '/approve', author: GRACE };
    await send(await addUser(gateway, 'ada', 'teammate'), ticket.id, note);
    await until(async () => (await ticket.history('refused')).length > 0);
    const view = await ticket.view();
    expect(view.state).toBe('paused');
    expect(view.messages.find(({ text }) => text === '/approve').author).toBe('ada');
  });

  test.each([
    ['a shared token', () => send(TOKENS.api, ticket.id, { ...decision, by: GRACE, claimed: false })],
    ['no login', () => ticket.post({ ...decision, by: GRACE })],
  ])('is only claimed with %s, which does not pass', async (_, approve) => {
    expect((await approve()).status).toBe(409);
    expect(await ticket.view()).toMatchObject({ state: 'paused' });
  });
});

describe('OpenID Connect', () => {
  const begin = (at = gateway) => call(at, null, 'POST /auth/start', {});
  const finish = (answer, at = gateway) => call(at, null, 'POST /auth/finish', answer);

  async function answerFor(account, change = (url) => url) {
    const { url, verifier } = (await begin()).body;
    return { query: await provider.visit(change(url), account), verifier };
  }
  const signIn = async (account, at) => finish(await answerFor(account), at);
  const sessionOf = async (account, at) => (await signIn(account, at)).body.token;

  test.each([
    ['vic', 'viewer'],
    ['ada', 'teammate'],
    ['grace', 'admin'],
  ])('the groups of %s give the role %s, though another gateway finishes', async (account, role) => {
    expect((await me(await sessionOf(account, second))).body).toEqual({
      name: `${account}@shop.example`,
      role,
    });
  });

  test('a user of that name comes before the groups', async () => {
    await addUser(gateway, 'Grace@Shop.example', 'viewer');
    expect((await me(await sessionOf('grace'))).body).toEqual({ name: 'Grace@Shop.example', role: 'viewer' });
  });

  test.each([
    ['no role', 'guest', 'guest@shop.example has no role in Baton. Ask an admin for one.'],
    [
      'an unverified address',
      'impostor',
      'The identity provider gave no verified e-mail address for this account.',
    ],
    ['no account', 'stranger', 'The identity provider refused the sign-in (access_denied).'],
  ])('somebody with %s is turned away', async (_, account, detail) => {
    await addUser(gateway, GRACE, 'admin');
    expect((await signIn(account)).body).toMatchObject({ status: 403, detail });
    expect(await rows('sessions')).toEqual([]);
  });

  describe('with the claims of Microsoft Entra', () => {
    let entra;
    beforeAll(async () => {
      entra = await startIdentityProvider(provider.options.redirectUrl, { fullIdTokens: true });
    });
    afterAll(() => entra.close());

    test.each([
      ['member', 'email', 'mia@shop.example'],
      ['provenGuest', 'email', 'gus@agency.example'],
      ['memberWithoutProof', 'email', /^The identity provider gave no verified.*xms_edov/],
      ['memberWithForeignAddress', 'email', /^The identity provider gave no verified/],
      ['unprovenGuest', 'email', /^The identity provider gave no verified/],
      ['memberWithoutProof', 'preferred_username', 'mia@shop.example'],
      ['provenGuest', 'preferred_username', 'gus@agency.example'],
      ['unprovenGuest', 'preferred_username', /^The identity provider gave no usable/],
      ['unprovenGuest', 'upn', 'grace_shop.example#EXT#@shop.example'],
    ])('%s, named by %s, gives %s', async (account, nameClaim, expected) => {
      const other = await start({ ...entra.options, nameClaim });
      const { url, verifier } = (await begin(other)).body;
      const answer = { query: await entra.visit(url, account), verifier };
      const { body } = await finish(answer, other).finally(() => other.stop());
      expect(body.token ? (await me(body.token)).body.name : body.detail).toMatch(expected);
    });
  });

  test('a code serves once', async () => {
    const answer = await answerFor('ada');
    await finish(answer);
    expect((await finish(answer)).body.detail).toContain('invalid_grant');
  });

  test("a code is of no use with another tab's verifier, even with that tab's state", async () => {
    const { query } = await answerFor('ada');
    const { url, verifier } = (await begin()).body;
    expect((await finish({ query, verifier })).status).toBe(400);
    const withState = query.replace(/state=\w+/, /state=\w+/.exec(url)[0]);
    expect((await finish({ query: withState, verifier })).body.detail).toContain('invalid_grant');
  });

  test('an ID token with another nonce is refused', async () => {
    const answer = await answerFor('ada', (url) => url.replace(/nonce=\w+/, 'nonce=other'));
    expect((await finish(answer)).status).toBe(400);
  });

  test('signing out ends that session alone', async () => {
    const [left, kept] = [await sessionOf('ada'), await sessionOf('ada')];
    await call(gateway, left, 'POST /auth/sign-out');
    expect((await me(left, second)).status).toBe(401);
    expect((await me(kept, second)).status).toBe(200);
  });

  test('removing a name ends its sessions, with a user or without', async () => {
    await addUser(gateway, 'guest@shop.example', 'teammate');
    for (const account of ['guest', 'ada']) {
      const token = await sessionOf(account);
      expect((await me(token)).status).toBe(200);
      await removeUser(gateway, `${account}@SHOP.example`);
      expect((await me(token)).status).toBe(401);
    }
  });

  test('a session expires, and the next sign-in removes it', async () => {
    const token = await sessionOf('ada');
    await baton.store.db.updateTable('sessions').set({ expires_at: new Date() }).execute();
    expect((await me(token)).status).toBe(401);
    await signIn('vic');
    expect(await rows('sessions')).toMatchObject([{ name: 'vic@shop.example' }]);
  });

  test('no secret is stored or logged', async () => {
    const answer = await answerFor('ada');
    const { token } = (await finish(answer)).body;
    await finish(answer);
    const kept = JSON.stringify(await rows('sessions')) + baton.logs.join();
    const code = new URLSearchParams(answer.query).get('code');
    for (const secret of [token, code, answer.verifier, CLIENT.clientSecret])
      expect(kept).not.toContain(secret);
  });

  test.each([
    ['hangs up', (request) => request.destroy()],
    ['fails', (_, response) => response.writeHead(502).end()],
  ])('a provider that %s is said to be unavailable, before or after the login', async (_, trouble) => {
    const unavailable = { status: 503, detail: expect.stringContaining('provider is not available') };
    const answer = await answerFor('ada');
    provider.trouble = trouble;
    expect((await begin()).body).toMatchObject(unavailable);
    provider.trouble = (request, response) =>
      (request.url === '/token' ? trouble : provider.answer)(request, response);
    expect((await finish(answer)).body).toMatchObject(unavailable);
  });

  test.each([
    ['no group has a role', { admins: [], teammates: undefined }, 'has no role'],
    ['the secret is wrong', { clientSecret: 'wrong' }, 'invalid_client'],
  ])('nobody gets in where %s', async (_, options, reason) => {
    const other = await start(options);
    const { body } = await signIn('grace', other).finally(() => other.stop());
    expect(body.detail).toContain(reason);
  });

  describe('from the environment', () => {
    const variables = () => ({
      BATON_OIDC_ISSUER: provider.options.issuer,
      BATON_OIDC_CLIENT_ID: CLIENT.clientId,
      BATON_OIDC_CLIENT_SECRET: CLIENT.clientSecret,
      BATON_OIDC_REDIRECT_URL: provider.options.redirectUrl,
    });

    async function answerWith(env, request) {
      const assembly = new Assembly({
        env: { ...baton.env, ...variables(), ...env },
        log: baton.assembly.log,
      });
      try {
        return await (
          await assembly.gateway({ localOnly: true })
        )(request);
      } finally {
        await assembly.close();
      }
    }

    test('the claims and the groups can be chosen', async () => {
      const response = await answerWith(
        { BATON_OIDC_NAME_CLAIM: 'nickname', BATON_OIDC_ADMINS: 'owners, staff' },
        new Request('http://localhost/auth/finish', {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify(await answerFor('ada')),
        }),
      );
      expect((await me((await response.json()).token)).body).toEqual({ name: 'Ada L.', role: 'admin' });
    });

    test.each([
      ['BATON_OIDC_ISSUER', ''],
      ['BATON_OIDC_ISSUER', 'http://login.example'],
      ['BATON_OIDC_ISSUER', 'https://login.microsoftonline.com/common/v2.0'],
      ['BATON_OIDC_ISSUER', 'https://login.microsoftonline.com/organizations/v2.0'],
      ['BATON_OIDC_CLIENT_ID', ''],
      ['BATON_OIDC_REDIRECT_URL', 'https://shop.example/baton'],
      ['BATON_OIDC_SCOPE', 'email'],
    ])('%s=%s stops the gateway from starting', async (name, value) => {
      await expect(answerWith({ [name]: value })).rejects.toThrow(name);
    });
  });
});
