import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { requireRole } from '../access.ts';
import type { Context } from '../context.ts';
import { USUAL_PROBLEMS } from '../problems.ts';
import { json, ticketParams } from '../schemas.ts';

const eraseTicket = createRoute({
  method: 'delete',
  path: '/v1/tickets/{id}',
  operationId: 'eraseTicket',
  summary: 'Erase a ticket for good',
  security: [{ adminToken: [] }],
  request: { params: ticketParams },
  responses: {
    202: json(
      'The ticket is hidden, and the named workflow removes it. A repeat or an unknown ticket gets the same answer.',
      z.object({ ticketId: z.string(), workflowId: z.string() }),
    ),
    ...USUAL_PROBLEMS,
  },
});

export function erasureRoutes(app: OpenAPIHono, { sender }: Context): void {
  app.delete(eraseTicket.getRoutingPath(), requireRole('admin'));
  app.openapi(eraseTicket, async (c) => {
    const ticketId = c.req.valid('param').id;
    return c.json({ ticketId, workflowId: await sender.erase(ticketId) }, 202);
  });
}
