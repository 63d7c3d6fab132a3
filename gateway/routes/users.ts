import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { ROLES } from '../../domain/model/events.ts';
import { addUser, listUsers, revoke } from '../../store/users.ts';
import { requireRole } from '../access.ts';
import { personName } from '../callers.ts';
import type { Context } from '../context.ts';
import { HttpProblem, problem, USUAL_PROBLEMS } from '../problems.ts';
import { json } from '../schemas.ts';

const person = z.object({ name: personName, role: z.enum(ROLES) });
const user = person.extend({ createdAt: z.iso.datetime() }).meta({ id: 'User' });
const named = person.pick({ name: true });

const createUser = createRoute({
  method: 'post',
  path: '/v1/users',
  operationId: 'addUser',
  summary: 'Give a person a role and a token',
  security: [{ adminToken: [] }],
  request: { body: { required: true, ...json('The person.', person) } },
  responses: {
    201: json('The token is shown only here.', user.extend({ token: z.string() })),
    409: problem('The name is taken, in this letter case or another.'),
    ...USUAL_PROBLEMS,
  },
});

const getUsers = createRoute({
  method: 'get',
  path: '/v1/users',
  operationId: 'listUsers',
  summary: 'List the users',
  security: [{ adminToken: [] }],
  responses: {
    200: json('The users, sorted by name.', z.object({ users: z.array(user) })),
    ...USUAL_PROBLEMS,
  },
});

const removeUser = createRoute({
  method: 'delete',
  path: '/v1/users/{name}',
  operationId: 'removeUser',
  summary: "Revoke a person's token and sessions",
  security: [{ adminToken: [] }],
  request: { params: named },
  responses: {
    200: json('No gateway accepts the token or the sessions any more.', named),
    404: problem('There is neither a user nor a session of that name.'),
    ...USUAL_PROBLEMS,
  },
});

export function userRoutes(app: OpenAPIHono, { store: { db }, log }: Context): void {
  app.use('/v1/users/*', requireRole('admin'));
  app.openapi(getUsers, async (c) => c.json({ users: await listUsers(db) }, 200));

  app.openapi(createUser, async (c) => {
    const { name, role } = c.req.valid('json');
    const added = await addUser(db, { name, role });
    if (!added)
      throw new HttpProblem(
        409,
        `There is a user ${name} already. For a new token or role, remove that user first.`,
      );
    log.info({ person: name, role, by: c.get('caller').name }, 'A user was added');
    return c.json(added, 201);
  });

  app.openapi(removeUser, async (c) => {
    const { name } = c.req.valid('param');
    if (!(await revoke(db, name))) throw new HttpProblem(404, `There is no user ${name}.`);
    log.info({ person: name, by: c.get('caller').name }, 'A user was removed');
    return c.json({ name }, 200);
  });
}
