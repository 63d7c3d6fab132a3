import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { ticketIdSchema } from '../../client/events.ts';
import { reviewChoices } from '../../matching/reviews.ts';
import { customerMessages } from '../../store/gaps.ts';
import { isAnyWithoutTicket, listReviews, MAX_REVIEWS, removeReviews } from '../../store/reviews.ts';
import { requireRole } from '../access.ts';
import { type Caller, personName } from '../callers.ts';
import type { Context } from '../context.ts';
import { HttpProblem, invalid, problem, TOO_LARGE, USUAL_PROBLEMS } from '../problems.ts';
import { routedText, storeReviews, whyNotAChoice } from '../reviews/add.ts';
import { MAX_GROUPED } from '../reviews/gaps.ts';
import { json, nextCursor } from '../schemas.ts';

// Reviews say who should get a message. The API calls them examples.

const MAX_PAGE_SIZE = 1000;
const DEFAULT_PAGE_SIZE = 100;

const reviewId = z.int32().positive();
const agent = z.string().nullable().describe('An agent or a prompted workflow; null is nobody.');
const by = personName.optional().describe("Who says so. A personal token's name takes its place.");
const ids = z.object({ ids: z.array(reviewId) });

const review = z
  .object({
    id: reviewId,
    text: z.string(),
    agent,
    ticketId: z.string().nullable(),
    messageId: z.string().nullable(),
    by: z.string().nullable(),
    claimed: z.boolean().describe('The name was given with a shared token, or with no login.'),
    at: z.iso.datetime(),
    state: z
      .enum(['in_force', 'superseded', 'orphaned'])
      .describe('Superseded by a later review of the same words, or orphaned while its agent is gone.'),
  })
  .meta({ id: 'Review' });

const reviewPage = z.object({ examples: z.array(review), next: nextCursor });

export type ReviewPage = z.output<typeof reviewPage>;

const ADDED = {
  201: json("The reviews' ids. They are in force for the next message.", ids),
  409: problem(`There would be more than ${MAX_REVIEWS} reviews. None was stored.`),
  ...TOO_LARGE,
  ...USUAL_PROBLEMS,
};

const newReview = z.strictObject({ text: z.string().trim().min(1), agent });
const newReviews = z.strictObject({ examples: z.array(newReview).min(1).max(MAX_REVIEWS), by });

const reviewTexts = createRoute({
  method: 'post',
  path: '/v1/examples',
  operationId: 'addExamples',
  summary: 'Say who should get messages like these',
  security: [{ adminToken: [] }],
  middleware: [requireRole('admin')],
  request: {
    body: {
      required: true,
      ...json(
        'Each example has a `text` and an `agent`, which is null for nobody. Of two with the same words, the later counts.',
        newReviews,
      ),
    },
  },
  responses: ADDED,
});

const messageKey = z.strictObject({ ticketId: ticketIdSchema, messageId: ticketIdSchema });
const reviewed = z.strictObject({ messages: z.array(messageKey).min(1).max(MAX_GROUPED), agent, by });

const reviewMessages = createRoute({
  method: 'post',
  path: '/v1/examples/from-tickets',
  operationId: 'reviewMessages',
  summary: "Say who should have had customers' messages",
  request: {
    body: {
      required: true,
      ...json(
        `Up to ${MAX_GROUPED} messages, each with its ticketId and messageId. Their tickets stay as they are.`,
        reviewed,
      ),
    },
  },
  responses: { ...ADDED, 404: problem("A message is unknown, erased or not a customer's. None was stored.") },
});

const getReviews = createRoute({
  method: 'get',
  path: '/v1/examples',
  operationId: 'listExamples',
  summary: 'List the reviews',
  request: {
    query: z.object({
      ticket: ticketIdSchema.optional().describe('Only the reviews of this ticket.'),
      limit: z.coerce
        .number()
        .int()
        .min(1)
        .max(MAX_PAGE_SIZE)
        .default(DEFAULT_PAGE_SIZE)
        .describe('The size of a page.'),
      cursor: z.coerce.number().pipe(reviewId).optional().describe('The `next` of the page before.'),
    }),
  },
  responses: { 200: json('The reviews, the latest first.', reviewPage), ...USUAL_PROBLEMS },
});

const getChoices = createRoute({
  method: 'get',
  path: '/v1/examples/agents',
  operationId: 'listExampleAgents',
  summary: 'List the agents and workflows that a review can name',
  responses: { 200: json('Their ids.', z.object({ agents: z.array(z.string()) })), ...USUAL_PROBLEMS },
});

const undone = z.strictObject({ ids: z.array(reviewId).min(1).max(MAX_REVIEWS) });

const undo = createRoute({
  method: 'post',
  path: '/v1/examples/undo',
  operationId: 'undoExamples',
  summary: 'Undo reviews',
  request: {
    body: { required: true, ...json('The reviews to undo. Those without a ticket need an admin.', undone) },
  },
  responses: {
    200: json('The reviews that existed and are now undone.', ids),
    404: problem('None of these reviews exists.'),
    ...TOO_LARGE,
    ...USUAL_PROBLEMS,
  },
});

export function reviewRoutes(app: OpenAPIHono, context: Context): void {
  const { db, configs } = context.store;

  app.openapi(reviewTexts, async (c) => {
    const { examples, by } = c.req.valid('json');
    const config = await configs.latest();
    const problems = examples.flatMap(({ agent }, index) => {
      const message = whyNotAChoice(config, agent);
      return message ? { path: ['examples', index, 'agent'], message } : [];
    });
    if (problems.length > 0) throw invalid(problems);
    const origin = { ticketId: null, messageId: null, ...reviewerOf(c.get('caller'), by) };
    const reviews = examples.map((each) => ({ ...each, ...origin }));
    return c.json({ ids: await storeReviews(context, config, reviews) }, 201);
  });

  app.openapi(reviewMessages, async (c) => {
    const { messages, agent, by } = c.req.valid('json');
    const [config, found] = await Promise.all([configs.latest(), customerMessages(db, messages)]);
    const whyNot = whyNotAChoice(config, agent);
    if (whyNot) throw invalid([{ path: ['agent'], message: whyNot }]);
    const reviews = messages.map(({ ticketId, messageId }, index) => {
      const message = found.find((each) => each.ticketId === ticketId && each.messageId === messageId);
      if (!message) throw new HttpProblem(404, `Ticket ${ticketId} has no customer message ${messageId}.`);
      const text = routedText(message);
      if (!text) throw invalid([{ path: ['messages', index], message: 'has no text to route by' }]);
      return { text, agent, ticketId, messageId, ...reviewerOf(c.get('caller'), by) };
    });
    return c.json({ ids: await storeReviews(context, config, reviews) }, 201);
  });

  app.openapi(getReviews, async (c) => {
    const [config, { items, next }] = await Promise.all([
      configs.latest(),
      listReviews(db, c.req.valid('query')),
    ]);
    const examples = items.map(({ superseded, at, ...item }): z.output<typeof review> => {
      const ownState = whyNotAChoice(config, item.agent) ? 'orphaned' : 'in_force';
      return { ...item, at: at.toISOString(), state: superseded ? 'superseded' : ownState };
    });
    return c.json({ examples, next }, 200);
  });

  app.openapi(getChoices, async (c) => {
    return c.json({ agents: reviewChoices(await configs.latest()).map(({ id }) => id) }, 200);
  });

  app.openapi(undo, async (c) => {
    const { ids } = c.req.valid('json');
    const caller = c.get('caller');
    if (caller.role !== 'admin' && (await isAnyWithoutTicket(db, ids)))
      throw new HttpProblem(403, 'Only an admin may undo a review that has no ticket.');
    const removed = await removeReviews(db, ids);
    if (removed.length === 0) throw new HttpProblem(404, 'There is no such review.');
    context.log.info({ reviews: removed.length, by: caller.name }, 'Reviews were undone');
    return c.json({ ids: removed }, 200);
  });
}

/** A signed-in person reviews under their own name. A name that is only given is marked as claimed. */
function reviewerOf({ name }: Caller, given: string | undefined): { by: string | null; claimed: boolean } {
  return { by: name ?? given ?? null, claimed: name === null && given !== undefined };
}
