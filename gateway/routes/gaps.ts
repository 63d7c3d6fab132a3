import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import type { Context } from '../context.ts';
import { hoursAgo, json, lastHours } from '../schemas.ts';
import { USUAL_PROBLEMS } from '../problems.ts';
import { findGaps, MAX_GROUPED } from '../reviews/gaps.ts';

const DEFAULT_GROUPED = 500;

const member = z.object({
  ticketId: z.string(),
  messageId: z.string().nullable().describe('Null for a search.'),
  at: z.iso.datetime(),
  text: z.string().describe('The message or the query, cut short.'),
  agent: z.string().nullable().describe('Who handed off or searched; null where nobody took the message.'),
});

const grouped = z
  .object({
    count: z.int(),
    isCut: z.boolean().describe('The time holds more than `limit`, and only the latest were looked at.'),
    groupedBy: z.enum(['meaning', 'words']).describe('`words` while embeddings are off or not ready.'),
    groups: z
      .array(z.object({ members: z.array(member).describe('The most typical first.') }))
      .describe('The largest first.'),
  })
  .meta({ id: 'GapGroups' });

const gaps = z
  .object({
    since: z.iso.datetime(),
    messages: grouped.describe('Those that nobody took or that were handed off, and that have no review.'),
    searches: grouped.describe('Searches of the knowledge that found nothing.'),
  })
  .meta({ id: 'Gaps' });

export type Gaps = z.output<typeof gaps>;

const getGaps = createRoute({
  method: 'get',
  path: '/v1/gaps',
  operationId: 'getGaps',
  summary: 'Group what went unanswered by meaning',
  request: {
    query: z.object({
      hours: lastHours({ usually: 7 * 24, maxDays: 31 }),
      limit: z.coerce
        .number()
        .int()
        .min(1)
        .max(MAX_GROUPED)
        .default(DEFAULT_GROUPED)
        .describe('How many of the latest messages and searches to group.'),
    }),
  },
  responses: { 200: json('The latest `limit` of each kind in the last `hours`.', gaps), ...USUAL_PROBLEMS },
});

export function gapRoutes(app: OpenAPIHono, context: Context): void {
  app.openapi(getGaps, async (c) => {
    const { hours, limit } = c.req.valid('query');
    const since = hoursAgo(hours);
    return c.json({ since, ...(await findGaps(context, since, limit)) }, 200);
  });
}
