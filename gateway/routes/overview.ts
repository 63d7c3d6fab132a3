import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { countsSince } from '../../store/overview.ts';
import type { Context } from '../context.ts';
import { decision, hoursAgo, json, lastHours, usage } from '../schemas.ts';
import { USUAL_PROBLEMS } from '../problems.ts';

const overview = z
  .object({
    since: z.iso.datetime(),
    agents: z.array(
      decision.shape.candidates.element.pick({ kind: true, id: true }).extend({
        answered: z.int().describe('Turns that finished after a reply.'),
        endedQuietly: z.int(),
        handedOff: z.int().describe("Also after a failure, and Classic AI's escalations."),
        stopped: z.int().describe("Turns ended from outside, such as by a teammate's reply."),
        failed: z.int().describe('Turns, drafts and consultations.'),
        consulted: z.int(),
        toolCalls: z.int(),
        modelCalls: z.int(),
        usage,
        tokens: z.number().describe("Routing's own tokens belong to no agent."),
      }),
    ),
    stages: z.array(decision.pick({ stage: true, winner: true }).extend({ decisions: z.int() })),
    suggested: z
      .array(decision.pick({ winner: true }).extend({ decisions: z.int() }))
      .describe(
        'Decisions with no owner whose messages a suggesting agent took up. They are not in `stages`.',
      ),
    usage: usage.describe("Of all calls, routing's too."),
  })
  .meta({ id: 'Overview' });

export type Overview = z.output<typeof overview>;

const getOverview = createRoute({
  method: 'get',
  path: '/v1/overview',
  operationId: 'getOverview',
  summary: 'Count turns by agent, and routing decisions by stage',
  request: { query: z.object({ hours: lastHours({ usually: 24, maxDays: 31 }) }) },
  responses: { 200: json('What happened in the last `hours`.', overview), ...USUAL_PROBLEMS },
});

export function overviewRoutes(app: OpenAPIHono, { store: { db } }: Context): void {
  app.openapi(getOverview, async (c) => {
    const since = hoursAgo(c.req.valid('query').hours);
    return c.json({ since: since.toISOString(), ...(await countsSince(db, since)) }, 200);
  });
}
