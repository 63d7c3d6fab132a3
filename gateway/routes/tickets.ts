import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { ticketIdSchema } from '../../client/events.ts';
import { STATES } from '../../domain/model/ticket.ts';
import { upgraded } from '../../domain/upgrade/upgrade.ts';
import { PROPOSAL_ENDS } from '../../domain/views/digest.ts';
import { TICKET_OUTCOMES } from '../../domain/views/outcome.ts';
import { WAIT_REASONS } from '../../domain/views/queue.ts';
import { listHistory, listTickets } from '../../store/listings.ts';
import { COUNTS } from '../../store/overview.ts';
import { RELATIONS } from '../../store/ticket-filter.ts';
import { WORKFLOW_ID_PREFIX } from '../../workflows/contract.ts';
import type { Context } from '../context.ts';
import { problem, USUAL_PROBLEMS } from '../problems.ts';
import { requireTicket, summaryOf, viewOf } from '../views.ts';
import {
  historyEntry,
  json,
  nextCursor,
  ticketParams,
  type TicketRow,
  ticketRow,
  ticketView,
} from '../schemas.ts';

const MAX_SEARCH_CHARACTERS = 320;
const MAX_PAGE_SIZE = 1000;
const DEFAULT_TICKETS_A_PAGE = 100;

const limit = z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).describe('The size of a page.');
const cursor = (shape: RegExp): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .regex(shape, 'must be the "next" of an earlier page')
    .optional()
    .describe('The `next` of the page before.');

const search = z
  .string()
  .trim()
  .max(MAX_SEARCH_CHARACTERS)
  .regex(/^[^\0]*$/, 'must not hold NUL');

const TICKET_PROBLEMS = { 404: problem('The ticket is unknown or erased.'), ...USUAL_PROBLEMS };

const getTicket = createRoute({
  method: 'get',
  path: '/v1/tickets/{id}',
  operationId: 'getTicket',
  summary: 'Read a ticket',
  request: {
    params: ticketParams,
    query: z.object({
      intents: z.literal('all').optional().describe('`all` also gives the hidden and soft-deleted intents.'),
    }),
  },
  responses: { 200: json('The ticket, which may lag an event briefly.', ticketView), ...TICKET_PROBLEMS },
});

const getHistory = createRoute({
  method: 'get',
  path: '/v1/tickets/{id}/history',
  operationId: 'getHistory',
  summary: "Read a ticket's history",
  request: {
    params: ticketParams,
    query: z.object({ limit: limit.default(MAX_PAGE_SIZE), cursor: cursor(/^\d{1,18}$/) }),
  },
  responses: {
    200: json(
      'The entries, the oldest first.',
      z.object({ entries: z.array(historyEntry), next: nextCursor }),
    ),
    ...TICKET_PROBLEMS,
  },
});

const findTickets = createRoute({
  method: 'get',
  path: '/v1/tickets',
  operationId: 'listTickets',
  summary: 'List tickets',
  request: {
    query: z.object({
      state: z.enum(STATES).optional().describe('Only tickets in this state.'),
      needsHuman: z
        .enum(['true', 'false'])
        .optional()
        .describe('Only tickets that need a teammate, or only those that do not.'),
      agent: ticketIdSchema
        .optional()
        .describe('Only the tickets of this agent, in the sense of `relation`.'),
      relation: z
        .enum(RELATIONS)
        .default('assigned')
        .describe(
          'Whether `agent` has the ticket now, had it last, or ever had it. `involved` also finds suggestions and specialists.',
        ),
      waitingFor: z
        .enum(['any', ...WAIT_REASONS])
        .optional()
        .describe('Only tickets that wait for a teammate, for any reason or for this one.'),
      q: search.optional().describe('Words from the id, the customer, the subject or the messages.'),
      customer: search.min(1).optional().describe("A customer's id, or their address in any letter case."),
      outcome: z.enum(TICKET_OUTCOMES).optional().describe('Only tickets with this outcome.'),
      counted: z.enum(COUNTS).optional().describe('The tickets behind this count or stage of the overview.'),
      of: ticketIdSchema
        .optional()
        .describe('The agent whose row of the report or the overview it is, or `(none)`.'),
      since: z.iso
        .datetime({ offset: true })
        .optional()
        .describe(
          'Only tickets that opened since this time. With `counted`, it is when the counted thing happened.',
        ),
      until: z.iso
        .datetime({ offset: true })
        .optional()
        .describe('Only tickets that opened before this time.'),
      version: z.coerce
        .number()
        .int()
        .min(0)
        .max(1e9)
        .optional()
        .describe('Only tickets that opened under this version of the configuration.'),
      proposal: z.enum(PROPOSAL_ENDS).optional().describe('Only tickets on which a proposal ended this way.'),
      limit: limit.default(DEFAULT_TICKETS_A_PAGE),
      cursor: cursor(/^\d{1,14}:[^\0]+$/),
    }),
  },
  responses: {
    200: json(
      'The tickets, the latest change first. With `waitingFor`, the longest wait comes first.',
      z.object({ tickets: z.array(ticketRow), next: nextCursor }),
    ),
    ...USUAL_PROBLEMS,
  },
});

export function ticketRoutes(app: OpenAPIHono, context: Context): void {
  const { store } = context;

  app.openapi(getTicket, async (c) => {
    const view = await viewOf(store.db, await requireTicket(store, c.req.valid('param').id));
    const wantsAll = c.req.valid('query').intents === 'all';
    const intents = view.intents.filter(({ visibility }) => wantsAll || visibility === 'shown');
    return c.json({ ...view, intents, workflowUrl: workflowUrl(context, view.id) }, 200);
  });

  app.openapi(getHistory, async (c) => {
    const { ticket } = await requireTicket(store, c.req.valid('param').id);
    const page = c.req.valid('query');
    const { items, next } = await listHistory(store.db, ticket.id, page.limit, page.cursor);
    const entries: z.output<typeof historyEntry>[] = items;
    return c.json({ entries, next }, 200);
  });

  app.openapi(findTickets, async (c) => {
    const query = c.req.valid('query');
    const needsHuman = query.needsHuman && query.needsHuman === 'true';
    const { items, next } = await listTickets(store.db, { ...query, needsHuman });
    const config = await store.configs.latest();
    const rows = items.map(({ ticket, lastMessage, ...listed }): TicketRow => ({
      ...summaryOf(config, { ticket: upgraded(ticket, config), ...listed }),
      lastMessage: lastMessage && { ...lastMessage, at: new Date(lastMessage.at).toISOString() },
    }));
    // The stored queue can lag a new configuration by a minute, so each row is checked against the latest.
    const tickets = rows.filter(
      ({ waitingFor }) =>
        !query.waitingFor || waitingFor.some((reason) => [reason, 'any'].includes(query.waitingFor ?? '')),
    );
    return c.json({ tickets, next }, 200);
  });
}

function workflowUrl({ temporalWebUrl, temporal }: Context, ticketId: string): string | null {
  if (!temporalWebUrl) return null;
  const path = ['namespaces', temporal.namespace, 'workflows', WORKFLOW_ID_PREFIX + ticketId];
  return [temporalWebUrl.replace(/\/$/, ''), ...path.map(encodeURIComponent)].join('/');
}
