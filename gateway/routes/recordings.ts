import { createRoute, type OpenAPIHono, z } from '@hono/zod-openapi';
import { Document, isCollection, isScalar, visit } from 'yaml';
import type { Settings } from '../../config/settings.ts';
import type { JsonObject } from '../../domain/model/json.ts';
import { suggestionsIn } from '../../domain/recording/effects.ts';
import type { RecordingSource } from '../../domain/recording/inputs.ts';
import { recordingOf } from '../../domain/recording/recording.ts';
import { scenarioOf, TooMuchToMask } from '../../domain/recording/scenario.ts';
import { intentViews } from '../../domain/views/intents.ts';
import { listHistory } from '../../store/listings.ts';
import { messagesAfter } from '../../store/messages.ts';
import { readReviews, reviewIds } from '../../store/reviews.ts';
import { revisionOf, type Store } from '../../store/tickets.ts';
import type { Context } from '../context.ts';
import { HttpProblem, problem, USUAL_PROBLEMS } from '../problems.ts';
import { json, ticketParams } from '../schemas.ts';
import { requireTicket } from '../views.ts';

const MAX_ENTRIES = 2000;
const MAX_MESSAGES = 200;
const MAX_READS = 3;

const PROBLEMS = {
  404: problem('The ticket is unknown or erased.'),
  409: problem('The ticket keeps changing, has nothing to play yet, or is too large.'),
  ...USUAL_PROBLEMS,
};

const LINE_WIDTH = 110;
const MAX_INLINE_CHARACTERS = 80;
const HEAD = `Made from a real ticket. Read it before you share or commit it.
Masked: the names, ids and postal addresses that the ticket's fields or a tool's data label as such,
wherever they appear; mail addresses, phone numbers, card numbers, IBANs and attachments.
Not found: a name or a postal address that stands only in free text, a misspelt one, dates of birth,
order numbers, and whatever else a story gives away. Names in policy.approvers are kept.`;
const LIVE = `The model's answers are not all on record, so this needs a model, and expects only owners and handoffs.`;

const baseline = z.object({
  version: z.int(),
  createdAt: z.record(z.string(), z.string()).describe('For each agent. The newest wins a tie.'),
  pinned: z.record(z.string(), z.unknown()).describe('For each MCP tool, what its server said of it.'),
  reviews: z
    .array(
      z.object({
        text: z.string(),
        agent: z.string().nullable(),
        passedOver: z.array(z.string()).nullable(),
      }),
    )
    .describe('Oldest first.'),
});

export type Baseline = z.output<typeof baseline>;

const getBaseline = createRoute({
  method: 'get',
  path: '/v1/replay/baseline',
  operationId: 'getReplayBaseline',
  summary: 'Read what the configuration in force has beyond its file',
  responses: { 200: json('What a replay takes over.', baseline), ...USUAL_PROBLEMS },
});

const getRecording = createRoute({
  method: 'get',
  path: '/v1/tickets/{id}/recording',
  operationId: 'getRecording',
  summary: 'Read a ticket as the steps that a replay plays',
  request: { params: ticketParams },
  responses: {
    200: json(
      'The recording. It is not masked, and its shape may change with a release.',
      z.object({ ticketId: z.string() }),
    ),
    ...PROBLEMS,
  },
});

const getScenario = createRoute({
  method: 'get',
  path: '/v1/tickets/{id}/scenario',
  operationId: 'getScenario',
  summary: 'Turn a ticket into a scenario file',
  request: { params: ticketParams },
  responses: {
    200: json('The file, with personal details masked.', z.object({ yaml: z.string() })),
    ...PROBLEMS,
  },
});

export function recordingRoutes(app: OpenAPIHono, { store }: Context): void {
  app.openapi(getBaseline, async (c) => {
    const { version, agents, tools } = await store.configs.latest();
    const reviews = await readReviews(store.db, await reviewIds(store.db));
    const body: Baseline = {
      version,
      reviews: reviews
        .toSorted((a, b) => a.id - b.id)
        .map(({ text, agent, passedOver }) => ({ text, agent, passedOver })),
      createdAt: Object.fromEntries(
        agents.map(({ id, createdAt }) => [id, new Date(createdAt).toISOString()]),
      ),
      pinned: Object.fromEntries(tools.flatMap(({ id, mcp }) => (mcp?.pinned ? [[id, mcp.pinned]] : []))),
    };
    return c.json(body, 200);
  });

  app.openapi(getRecording, async (c) => {
    const body: { ticketId: string } = recordingOf(await sourceOf(store, c.req.valid('param').id));
    return c.json(body, 200);
  });

  app.openapi(getScenario, async (c) => {
    const source = await sourceOf(store, c.req.valid('param').id);
    const recording = recordingOf(source);
    const { steps, cutShort } = recording;
    if (steps.every(({ entries }) => entries.length === 0))
      throw new HttpProblem(409, `There is nothing to make a scenario of. ${cutShort ?? ''}`.trim());
    try {
      const scenario = scenarioOf(recording, { ...source, identity: source.ticket.identity });
      return c.json({ yaml: scenarioFile(scenario, cutShort) }, 200);
    } catch (error) {
      if (!(error instanceof TooMuchToMask)) throw error;
      throw new HttpProblem(409, `This ticket is too large for a scenario. ${error.message}`);
    }
  });
}

/** Reads the ticket, its history and its messages, and starts over if the ticket changed in between. */
async function sourceOf(store: Store, id: string): Promise<RecordingSource & { config: Settings }> {
  for (let reads = 0; reads < MAX_READS; reads++) {
    const { ticket, world, revision } = await requireTicket(store, id);
    const { config } = world;
    const { items: history, next } = await listHistory(store.db, id, MAX_ENTRIES);
    const messages = await messagesAfter(store.db, id, null, MAX_MESSAGES);
    if ((await revisionOf(store.db, id)) !== revision) continue;
    const suggestions = suggestionsIn(intentViews(config, ticket));
    return { ticket, config, history, isPartial: next !== null, messages, suggestions, now: Date.now() };
  }
  throw new HttpProblem(409, `The ticket ${id} keeps changing. Try again when it is at rest.`);
}

/** A file for `baton test`, whose head says what to beware of. */
function scenarioFile(scenario: JsonObject, cutShort: string | null): string {
  const document = new Document({ scenarios: [scenario] }, { aliasDuplicateObjects: false });
  const remarks = [HEAD, scenario['chat'] === 'live' && LIVE, cutShort && `It ends early. ${cutShort}`];
  document.commentBefore = remarks.filter(Boolean).join('\n').replaceAll(/^/gm, ' ');
  visit(document, {
    Pair(_, { key, value }) {
      const isShort = JSON.stringify(value).length <= MAX_INLINE_CHARACTERS;
      if (isCollection(value) && isShort && !(isScalar(key) && key.value === 'steps')) value.flow = true;
    },
  });
  return document.toString({ lineWidth: LINE_WIDTH, singleQuote: true });
}
