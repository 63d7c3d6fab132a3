import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { reportSince } from '../../store/report.ts';
import type { Context } from '../context.ts';
import { hoursAgo, json, lastHours } from '../schemas.ts';
import { USUAL_PROBLEMS } from '../problems.ts';

const outcomes = z.object({
  automated: z.int(),
  assisted: z.int(),
  human: z.int(),
  abandoned: z.int(),
  open: z.int(),
});

const figures = outcomes.extend({
  tickets: z.int(),
  replied: z.int().describe('Tickets that have had a reply from an owner or a teammate.'),
  firstReplySeconds: z.number().nullable().describe('The median of those.'),
  cost: z.number().nullable().describe('Null, for unknown, if a model without a price was called.'),
  costPerAutomated: z
    .number()
    .nullable()
    .describe('The mean cost of the automated ones. Null if there are none, or it is unknown.'),
  sent: z.int().describe('Proposals that were executed as they were.'),
  edited: z.int(),
  discarded: z.int(),
});

const report = z
  .object({
    since: z.iso.datetime(),
    total: figures,
    agents: z
      .array(figures.extend({ agent: z.string().nullable() }))
      .describe('A ticket counts for each that has owned it or proposed on it, and otherwise for null.'),
    versions: z
      .array(figures.extend({ version: z.int() }))
      .describe('By the configuration under which they opened.'),
    periods: z.array(outcomes.extend({ since: z.iso.datetime(), until: z.iso.datetime() })),
  })
  .meta({ id: 'Report' });

const getReport = createRoute({
  method: 'get',
  path: '/v1/report',
  operationId: 'getReport',
  summary: "Count tickets' outcomes by agent, by configuration and over time",
  request: { query: z.object({ hours: lastHours({ usually: 24, maxDays: 366 }) }) },
  responses: {
    200: json('The figures for the tickets that opened in the last `hours`.', report),
    ...USUAL_PROBLEMS,
  },
});

export function reportRoutes(app: OpenAPIHono, { store: { db } }: Context): void {
  app.openapi(getReport, async (c) => {
    const now = new Date();
    return c.json(await reportSince(db, hoursAgo(c.req.valid('query').hours, now), now), 200);
  });
}
