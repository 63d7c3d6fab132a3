import { createRoute, type OpenAPIHono, type RouteConfig, z } from '@hono/zod-openapi';
import type { Logger } from 'pino';
import { MAX_NAME_CHARACTERS } from '../../client/events.ts';
import { messageOf } from '../../domain/errors.ts';
import { requireRole } from '../access.ts';
import type { Context } from '../context.ts';
import { exportOf } from '../customers/export.ts';
import { findCustomer, NO_CONNECTOR } from '../customers/find.ts';
import { problem, USUAL_PROBLEMS } from '../problems.ts';
import { historyEntry, json, ticketSummary, ticketView } from '../schemas.ts';

const name = z
  .string()
  .min(1)
  .max(MAX_NAME_CHARACTERS)
  .regex(/^[^\0]*$/, 'must not hold a NUL');

const request = {
  params: z.object({ customer: name.describe("The customer's id, or their address in any letter case.") }),
  // Strict, since a misspelt filter would erase more than was meant.
  query: z.strictObject({
    connector: name
      .optional()
      .describe(`Only this connector's tickets. \`${NO_CONNECTOR}\` is for those with none.`),
  }),
};

const related = z
  .array(z.object({ customer: z.string(), tickets: z.int() }))
  .describe(
    'Other ids and addresses on these tickets, with how many more tickets each has. Those are left alone.',
  );

const erasure = z.object({ customer: z.string(), tickets: z.int(), related });

export type CustomerErasure = z.output<typeof erasure>;

const { messages, intents } = ticketView.shape;

const wholeExport = z.object({
  customer: z.string(),
  exportedAt: z.iso.datetime(),
  related,
  tickets: z.array(
    ticketSummary.extend({
      intents,
      messages,
      reviews: z.array(z.unknown()),
      history: z.array(historyEntry),
    }),
  ),
  ticketCount: z.int(),
});

/** Its type is widened, since the handler gives a stream and no value of that schema. */
const streamed: RouteConfig['responses'][200] = json(
  'One JSON document. After a failure midway the connection breaks, and the JSON is left unclosed.',
  wholeExport,
);

const PROBLEMS = { 409: problem('The id or address may stand for more than one person.'), ...USUAL_PROBLEMS };

const eraseCustomer = createRoute({
  method: 'delete',
  path: '/v1/customers/{customer}',
  operationId: 'eraseCustomer',
  summary: "Erase all of a customer's tickets for good",
  security: [{ adminToken: [] }],
  request,
  responses: {
    202: json('`tickets` counts those that were found. They are hidden, and will be removed.', erasure),
    ...PROBLEMS,
  },
});

const exportCustomer = createRoute({
  method: 'get',
  path: '/v1/customers/{customer}/export',
  operationId: 'exportCustomer',
  summary: "Export all of a customer's tickets",
  security: [{ adminToken: [] }],
  request,
  responses: { 200: streamed, ...PROBLEMS },
});

export function customerRoutes(app: OpenAPIHono, { store, sender, log }: Context): void {
  app.use('/v1/customers/*', requireRole('admin'));

  app.openapi(eraseCustomer, async (c) => {
    const { customer } = c.req.valid('param');
    const { ticketIds, related } = await findCustomer(store.db, customer, c.req.valid('query').connector);
    await sender.eraseAll(ticketIds);
    return c.json({ customer, tickets: ticketIds.length, related }, 202);
  });

  app.openapi(exportCustomer, async (c) => {
    const found = await findCustomer(store.db, c.req.valid('param').customer, c.req.valid('query').connector);
    const headers = { 'content-type': 'application/json', 'cache-control': 'no-store' };
    return new Response(streamOf(exportOf(store, found), log), { headers });
  });
}

/** Reads the next piece only when the client has taken the last, so a slow client costs no memory. */
function streamOf(pieces: AsyncGenerator<string>, log: Logger): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await pieces.next().catch((error: unknown) => {
        log.error({ reason: messageOf(error) }, 'An export broke off');
        throw new Error('The export broke off.');
      });
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
}
