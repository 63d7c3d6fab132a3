import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { isTokenOf } from '../../store/secret-tokens.ts';
import { endSession, startSession } from '../../store/sessions.ts';
import { userNamed } from '../../store/users.ts';
import { bearerToken } from '../access.ts';
import { callerSchema } from '../callers.ts';
import type { Context } from '../context.ts';
import type { IdentityProvider } from '../oidc.ts';
import { HttpProblem, problem, USUAL_PROBLEMS } from '../problems.ts';
import { json } from '../schemas.ts';

// A session is a bearer token like any other. There is no cookie, so no cross-site request can use it.

const MAX_QUERY_CHARACTERS = 8000;

const verifier = z.string().regex(/^[\w-]{43}$/, 'must be the one that /auth/start gave');
const OIDC_PROBLEMS = {
  400: USUAL_PROBLEMS[400],
  404: problem('OpenID Connect is not set up.'),
  503: USUAL_PROBLEMS[503],
};

const getCaller = createRoute({
  method: 'get',
  path: '/v1/me',
  operationId: 'getCaller',
  summary: 'Say whom the token stands for',
  responses: {
    200: json('The name and the role. The name is null for a shared token.', callerSchema),
    ...USUAL_PROBLEMS,
  },
});

const getMethods = createRoute({
  method: 'get',
  path: '/auth/methods',
  operationId: 'getSignInMethods',
  summary: 'Say how to sign in, other than with a token',
  security: [],
  responses: { 200: json('What is set up.', z.object({ oidc: z.boolean() })) },
});

const start = createRoute({
  method: 'post',
  path: '/auth/start',
  operationId: 'startSignIn',
  summary: 'Begin to sign in through OpenID Connect',
  security: [],
  request: {
    body: {
      required: true,
      ...json(
        'Whether the provider must ask again who it is.',
        z.object({ asksAgain: z.boolean().default(false) }),
      ),
    },
  },
  responses: {
    200: json('Where to send the browser, and what it must keep.', z.object({ url: z.string(), verifier })),
    ...OIDC_PROBLEMS,
  },
});

const finish = createRoute({
  method: 'post',
  path: '/auth/finish',
  operationId: 'finishSignIn',
  summary: "Trade the provider's answer for a session",
  security: [],
  request: {
    body: {
      required: true,
      ...json(
        'The query with which the browser came back.',
        z.object({ query: z.string().max(MAX_QUERY_CHARACTERS), verifier }),
      ),
    },
  },
  responses: {
    200: json("The session's bearer token.", z.object({ token: z.string() })),
    403: problem('The provider refused, or the account has no name or no role.'),
    ...OIDC_PROBLEMS,
  },
});

const signOut = createRoute({
  method: 'post',
  path: '/auth/sign-out',
  operationId: 'signOut',
  summary: 'End the session whose token is sent',
  responses: { 204: { description: 'It is over. Any other token stays valid.' }, 503: USUAL_PROBLEMS[503] },
});

export function signInRoutes(app: OpenAPIHono, context: Context): void {
  const { store, oidc, log } = context;
  app.openapi(getCaller, (c) => c.json(c.get('caller'), 200));
  app.openapi(getMethods, (c) => c.json({ oidc: oidc !== null }, 200));

  app.openapi(start, async (c) => {
    const provider = await identityProvider(context);
    return c.json(await provider.start(c.req.valid('json').asksAgain), 200);
  });

  app.openapi(finish, async (c) => {
    const answer = c.req.valid('json');
    const provider = await identityProvider(context);
    const account = await provider.finish(answer.query, answer.verifier);
    if (!account.role && !(await userNamed(store.db, account.name)))
      throw new HttpProblem(403, `${account.name} has no role in Baton. Ask an admin for one.`);
    const token = await startSession(store.db, account);
    log.info({ person: account.name }, 'Somebody signed in');
    return c.json({ token }, 200);
  });

  app.openapi(signOut, async (c) => {
    const token = bearerToken(c.req);
    if (isTokenOf('session', token)) await endSession(store.db, token);
    return c.body(null, 204);
  });
}

/** The OpenID Connect library is loaded on first use, since most gateways never need it. */
async function identityProvider({ oidc, log }: Context): Promise<IdentityProvider> {
  if (!oidc) throw new HttpProblem(404, 'OpenID Connect is not set up on this gateway.');
  const { IdentityProvider } = await import('../oidc.ts');
  return new IdentityProvider(oidc, log);
}
