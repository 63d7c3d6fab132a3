import { setTimeout as sleep } from 'node:timers/promises';
import { calls, says } from '../support/model-stand-in.js';
import { startStandIn } from '../support/stand-in.js';

const MODEL_TIMEOUT_MS = 3000;
/** Longer than Baton waits for a helpdesk. */
const DESK_HANG_MS = 21_000;

/** The model, the shop and the helpdesk. Each reply names the messages that it answers, such as "Re: #4 #5". */
export async function startOutside(random) {
  const outside = { isFaulty: true, faults: 0, modelHeldBy: null, actions: [], writes: [] };

  /** `take` is what the server does with a request that it accepts. A hang or a 500 may come after that. */
  const unreliable = (hangMs, take) => async (request) => {
    const roll = outside.isFaulty ? random() : 1;
    if (roll < 0.15) outside.faults++;
    if (roll < 0.05) return { status: 429, headers: { 'retry-after': '1' } };
    if (roll < 0.1) return { status: 500 };
    const answer = await take(request);
    if (roll < 0.11) await sleep(hangMs, undefined, { ref: false });
    return roll < 0.15 ? { status: 500 } : answer;
  };

  const model = await startStandIn(
    unreliable(MODEL_TIMEOUT_MS + 500, async ({ body }) => {
      await (outside.modelHeldBy ?? sleep(random() * 300));
      return answerTo(body.messages);
    }),
  );
  const shop = await startStandIn(
    unreliable(
      0,
      ({ body, headers }) => void outside.writes.push({ ...body, id: headers['idempotency-key'] }),
    ),
  );
  const desk = await startStandIn((request) => {
    const action = { ...request.body, begunAt: request.headers['webhook-timestamp'] * 1000, isTaken: false };
    outside.actions.push(action);
    return unreliable(DESK_HANG_MS, () => void (action.isTaken = true))(request);
  });

  return Object.assign(outside, {
    model,
    close: () => Promise.all([model, shop, desk].map((each) => each.close())),
    config: {
      models: {
        embeddings: 'none',
        chat: { baseUrl: model.url, apiKey: 'none', model: 'stand-in', timeout: `${MODEL_TIMEOUT_MS}ms` },
      },
      policy: { rematchPreviousAgent: true },
      connectors: { id: 'desk', type: 'webhook', url: desk.url, secret: 'whsec_Y2hhb3M=' },
      tools: {
        id: 'act',
        parameters: { type: 'object', properties: { message: { type: 'string' } } },
        http: { method: 'POST', url: shop.url },
      },
      agents: { id: 'assistant', instructions: 'Help.', tools: 'act' },
    },
  });
}

/** A message says what it wants: a plain answer, a question back, or a call first. */
function answerTo(messages) {
  const spoken = messages.findLastIndex((message) => /Re: |Teammate/.test(JSON.stringify(message)));
  const open = messages
    .slice(spoken + 1)
    .filter(({ role }) => role === 'user')
    .map(({ content }) => content);
  const [wish, name] = open.at(-1)?.split(' ') ?? [];
  const text = `Re: ${open.map((content) => content.split(' ')[1]).join(' ')}`;
  if (wish === 'call' && messages.at(-1).role !== 'tool') return calls('act', { message: name });
  return wish === 'ask' ? calls('ask_customer', { question: text }) : says(text);
}
