import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { requireModule } from './require-module.js';

const { default: Provider } = requireModule('oidc-provider');

export const CLIENT = { clientId: 'baton', clientSecret: 'client-secret-41d7' };

const verified = (email, more) => ({ email, email_verified: true, ...more });
const TENANT = '7f1c2d3e-0a4b-4c5d-8e6f-123456789abc';
const OTHER_TENANT = 'https://sts.windows.net/0b9d8c7e-1111-4222-8333-444455556666/';
/** Entra never sends `email_verified`, and `xms_edov` only to an application that asks for it. */
const entra = (email, more) => ({
  tid: TENANT,
  oid: email,
  email,
  preferred_username: email,
  groups: ['support'],
  ...more,
});
const ENTRA_CLAIMS = ['tid', 'oid', 'idp', 'acct', 'upn', 'preferred_username', 'xms_edov'];
const ACCOUNTS = {
  member: entra('mia@shop.example', { xms_edov: true }),
  memberWithoutProof: entra('mia@shop.example'),
  memberWithForeignAddress: entra('grace@shop.example', {
    xms_edov: false,
    preferred_username: 'eve@shop.example',
  }),
  provenGuest: entra('gus@agency.example', { idp: OTHER_TENANT, xms_edov: true }),
  unprovenGuest: entra('grace@shop.example', {
    idp: OTHER_TENANT,
    upn: 'grace_shop.example#EXT#@shop.example',
  }),
  ada: verified('ada@shop.example', { groups: ['staff', 'support'], nickname: 'Ada L.' }),
  grace: verified('grace@shop.example', { groups: ['support', 'leads'] }),
  vic: verified('vic@shop.example', { groups: 'auditors' }),
  guest: verified('guest@shop.example', { groups: ['staff'] }),
  impostor: { email: 'grace@shop.example', email_verified: false, groups: ['leads'] },
};

/** The library's own form loads a font from the internet. */
const LOGIN_FORM = '<form method="post"><input name="account" aria-label="Account"></form>';

/** A real OpenID provider on loopback. Set `trouble` to a request listener to have that answer instead. */
export async function startIdentityProvider(redirectUrl, { fullIdTokens = false } = {}) {
  const server = createServer((request, response) => void (standIn.trouble ?? answer)(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  // It warns that it keeps its data in memory.
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  const provider = new Provider(issuer, { ...settingsFor(redirectUrl), conformIdTokenClaims: !fullIdTokens });
  warn.mockRestore();
  const serve = provider.callback();

  async function answer(request, response) {
    if (!request.url.startsWith('/interaction/')) return serve(request, response);
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(LOGIN_FORM);
    const accountId = new URLSearchParams(await text(request)).get('account');
    const result = accountId in ACCOUNTS ? { login: { accountId } } : { error: 'access_denied' };
    return provider.interactionFinished(request, response, result);
  }

  const standIn = {
    options: {
      ...CLIENT,
      issuer,
      redirectUrl,
      admins: ['leads'],
      teammates: ['support'],
      viewers: ['auditors'],
    },
    answer,
    trouble: null,
    /** Does what a fresh browser would, and gives the query with which it is sent back. */
    async visit(url, account) {
      const cookies = new Map();
      while (!url.startsWith(redirectUrl)) {
        const form = url.includes('/interaction/') && {
          method: 'POST',
          body: new URLSearchParams({ account }),
        };
        const cookie = [...cookies.values()].join('; ');
        const response = await fetch(url, { ...form, headers: { cookie }, redirect: 'manual' });
        const page = await response.text();
        if (!response.headers.has('location')) throw new Error(`The provider answered: ${page}`);
        for (const line of response.headers.getSetCookie())
          cookies.set(line.split('=')[0], line.split(';')[0]);
        url = new URL(response.headers.get('location'), url).href;
      }
      return new URL(url).search;
    },
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  return standIn;
}

function settingsFor(redirectUrl) {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return {
    clients: [
      { client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris: [redirectUrl] },
    ],
    claims: { email: ['email', 'email_verified'], profile: ['groups', 'nickname', ...ENTRA_CLAIMS] },
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['cookie-key'] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    pkce: { required: () => true },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...ACCOUNTS[sub] }) }),
    renderError: (context, details) => (context.body = details),
    // Nobody is asked for consent.
    async loadExistingGrant({ oidc }) {
      const grant = new oidc.provider.Grant({ clientId: CLIENT.clientId, accountId: oidc.session.accountId });
      grant.addOIDCScope('openid email profile');
      await grant.save();
      return grant;
    },
  };
}
