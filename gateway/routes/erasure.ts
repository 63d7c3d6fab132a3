import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { revisionOf } from '../../store/tickets.ts';
import { isErased } from '../../store/tombstones.ts';
import { requireRole } from '../access.ts';
import type { Context } from '../context.ts';
import { HttpProblem, problem, USUAL_PROBLEMS } from '../problems.ts';
import { json, ticketParams } from '../schemas.ts';

const PROBLEMS = {
  404: problem('Neither Postgres nor Temporal knows this ticket. Its id stays free.'),
  ...USUAL_PROBLEMS,
};

const standing = z
  .enum(['stored', 'unread', 'erased'])
  .describe('`unread` means that its first event still waits in Temporal. `erased` includes being erased.');

export type ErasureStanding = z.output<typeof standing>;

const previewErasure = createRoute({
  method: 'get',
  path: '/v1/tickets/{id}/erasure',
  operationId: 'previewTicketErasure',
  summary: 'Say whether a ticket is there to be erased',
  security: [{ adminToken: [] }],
  request: { params: ticketParams },
  responses: { 200: json('Nothing has changed.', z.object({ ticket: standing })), ...PROBLEMS },
});

const eraseTicket = createRoute({
  method: 'delete',
  path: '/v1/tickets/{id}',
  operationId: 'eraseTicket',
  summary: 'Erase a ticket for good',
  security: [{ adminToken: [] }],
  request: { params: ticketParams },
  responses: {
    202: json(
      'The ticket is hidden, and the named workflow removes it. A repeat gets the same answer.',
      z.object({ ticketId: z.string(), workflowId: z.string() }),
    ),
    ...PROBLEMS,
  },
});

export function erasureRoutes(app: OpenAPIHono, { store, sender }: Context): void {
  async function requireKnown(id: string): Promise<ErasureStanding> {
    const isStored = (await revisionOf(store.db, id)) !== undefined;
    const isKnown = isStored || (await sender.hasWorkflow(id));
    // Read last, since an erasure removes the other two.
    if (await isErased(store.db, id)) return 'erased';
    if (isKnown) return isStored ? 'stored' : 'unread';
    throw new HttpProblem(404, `There is no ticket ${id}. Nothing was erased.`);
  }

  app.get(previewErasure.getRoutingPath(), requireRole('admin'));
  app.openapi(previewErasure, async (c) =>
    c.json({ ticket: await requireKnown(c.req.valid('param').id) }, 200),
  );
  app.delete(eraseTicket.getRoutingPath(), requireRole('admin'));
  app.openapi(eraseTicket, async (c) => {
    const ticketId = c.req.valid('param').id;
    await requireKnown(ticketId);
    return c.json({ ticketId, workflowId: await sender.erase(ticketId) }, 202);
  });
}
