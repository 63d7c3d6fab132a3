import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { ConfigError } from '../../config/problems.ts';
import {
  findVersion,
  listVersions,
  MAX_VERSION,
  MAX_VERSIONS_A_PAGE,
  NoSuchVersion,
  type Origin,
} from '../../store/config-versions.ts';
import type { Apply } from '../../store/configs.ts';
import { rollBack } from '../../store/rollback.ts';
import { requireRole } from '../access.ts';
import { limitBody } from '../middleware.ts';
import type { Caller } from '../callers.ts';
import type { Context } from '../context.ts';
import { HttpProblem, invalid, problem, USUAL_PROBLEMS } from '../problems.ts';
import { json, nextCursor } from '../schemas.ts';

export const CONFIG_PATH = '/v1/config';
/** A configuration includes its knowledge articles, so it can be large. */
const MAX_CONFIG_MEGABYTES = 50;
const DEFAULT_VERSIONS_A_PAGE = 100;

const applied = z.object({
  version: z.int(),
  changed: z.boolean(),
  warnings: z.array(z.string()).optional(),
});
const versionInUrl = z.coerce.number().int().min(1).max(MAX_VERSION);
const configVersion = z
  .object({
    version: z.int(),
    at: z.iso.datetime(),
    by: z.string().nullable().describe('Null for a version from before authors were recorded.'),
    via: z
      .string()
      .nullable()
      .describe('`login`, `shared-token`, `no-login`, `database`, `dev` or `library`.'),
    claimed: z.boolean().describe('Nobody has checked the name in `by`.'),
    restores: z.int().nullable().describe('For a rollback, the version that it brought back.'),
  })
  .meta({ id: 'ConfigVersion' });

const applyConfig = createRoute({
  method: 'put',
  path: CONFIG_PATH,
  operationId: 'applyConfig',
  summary: 'Publish a configuration',
  security: [{ adminToken: [] }],
  request: { body: { required: true, ...json('baton.yaml as JSON.', z.record(z.string(), z.unknown())) } },
  responses: {
    200: json(
      'It is in force for the next message. `warnings` names a removed connector that still has tickets.',
      applied,
    ),
    413: problem(`The request is larger than ${MAX_CONFIG_MEGABYTES} MB.`),
    ...USUAL_PROBLEMS,
  },
});

const getConfig = createRoute({
  method: 'get',
  path: CONFIG_PATH,
  operationId: 'getConfig',
  summary: 'Read the configuration in force',
  security: [{ adminToken: [] }],
  responses: {
    200: json(
      'The configuration as it is stored, with its placeholders.',
      z.object({ version: z.int(), document: z.unknown() }),
    ),
    ...USUAL_PROBLEMS,
  },
});

const getVersions = createRoute({
  method: 'get',
  path: `${CONFIG_PATH}/versions`,
  operationId: 'listConfigVersions',
  summary: 'List the versions, with who applied each',
  security: [{ adminToken: [] }],
  request: {
    query: z.object({
      limit: z.coerce
        .number()
        .int()
        .min(1)
        .max(MAX_VERSIONS_A_PAGE)
        .default(DEFAULT_VERSIONS_A_PAGE)
        .describe('The size of a page.'),
      cursor: versionInUrl.optional().describe('The `next` of the page before.'),
    }),
  },
  responses: {
    200: json(
      'The versions, the latest first.',
      z.object({ versions: z.array(configVersion), next: nextCursor }),
    ),
    ...USUAL_PROBLEMS,
  },
});

const getVersion = createRoute({
  method: 'get',
  path: `${CONFIG_PATH}/versions/{version}`,
  operationId: 'getConfigVersion',
  summary: 'Read one version',
  security: [{ adminToken: [] }],
  request: { params: z.object({ version: versionInUrl }) },
  responses: {
    200: json(
      'The configuration as it is stored, with its placeholders.',
      configVersion.extend({ document: z.unknown() }),
    ),
    404: problem('There is no such version.'),
    ...USUAL_PROBLEMS,
  },
});

const rollBackConfig = createRoute({
  method: 'post',
  path: `${CONFIG_PATH}/rollback`,
  operationId: 'rollBackConfig',
  summary: 'Publish an earlier version again',
  security: [{ adminToken: [] }],
  request: {
    body: {
      required: true,
      ...json(
        'The version to restore. By default it is the one before the version in force.',
        z.strictObject({ version: z.int().min(1).max(MAX_VERSION).optional() }),
      ),
    },
  },
  responses: {
    200: json('It is in force for the next message.', applied.extend({ restores: z.int() })),
    404: problem('There is no such version.'),
    ...USUAL_PROBLEMS,
  },
});

export function configRoutes(app: OpenAPIHono, context: Context): void {
  const { store, knownSettings } = context;
  const publish: Apply = async (document, origin) => {
    const result = await context.apply(document, origin);
    // Remembered now, so that a new connector's webhooks are taken even if Postgres goes down next.
    await knownSettings.read();
    return result;
  };

  app.use(`${CONFIG_PATH}/*`, requireRole('admin'));
  app.use(CONFIG_PATH, limitBody(MAX_CONFIG_MEGABYTES * 2 ** 20));
  app.openapi(getConfig, async (c) => {
    const { version, document } = await store.configs.stored();
    const body: { version: number; document: unknown } = { version, document };
    return c.json(body, 200);
  });
  app.openapi(applyConfig, async (c) => {
    const author = authorOf(c.get('caller'), context);
    return c.json(await publish(await c.req.json(), author).catch(asProblem), 200);
  });
  app.openapi(getVersions, async (c) => {
    const { limit, cursor } = c.req.valid('query');
    return c.json(await listVersions(store.db, limit, cursor), 200);
  });
  app.openapi(getVersion, async (c) => {
    const body: z.output<typeof configVersion> & { document: unknown } = await findVersion(
      store.db,
      c.req.valid('param').version,
    ).catch(asProblem);
    return c.json(body, 200);
  });
  app.openapi(rollBackConfig, async (c) => {
    const author = authorOf(c.get('caller'), context);
    return c.json(
      await rollBack(store.db, publish, author, c.req.valid('json').version).catch(asProblem),
      200,
    );
  });
}

function authorOf({ name }: Caller, { tokens }: Context): Origin {
  if (name !== null) return { by: name, via: 'login' };
  return tokens.api || tokens.admin
    ? { by: 'shared token', via: 'shared-token' }
    : { by: 'anonymous', via: 'no-login' };
}

function asProblem(error: unknown): never {
  if (error instanceof NoSuchVersion) throw new HttpProblem(404, error.message);
  throw error instanceof ConfigError ? invalid(error.problems) : error;
}
