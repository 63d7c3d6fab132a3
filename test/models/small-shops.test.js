import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { DEFAULT_BARS } from '../../domain/model/routing.ts';
import { Embedders } from '../../matching/embedder.ts';
import { createMatcher } from '../../matching/matcher.ts';

const readYaml = (path) => parse(readFileSync(path, 'utf8'));
const candidate = (id, trigger) => ({
  id,
  bar: DEFAULT_BARS.agent,
  trigger: { examples: [], exclusions: [], ...trigger },
});

const embedders = new Embedders(() => {});
const embedder = embedders.get({ kind: 'local', model: process.env.EMBEDDING_MODEL });
const matcher = createMatcher({ embedder, judge: null });

async function winnerOf(text, candidates) {
  const scores = await matcher.pickOne({ text, context: [], candidates });
  return scores.find(({ matched }) => matched)?.id ?? 'nobody';
}

beforeAll(() => embedder.embed(['Hello']));
afterAll(() => embedders.close());

describe('the example shop', () => {
  const { agents } = readYaml('examples/shop/baton.yaml');
  const candidates = agents.flatMap(({ id, trigger, mode }) =>
    trigger && mode !== 'suggest' ? candidate(id, trigger) : [],
  );

  test.each([
    ['Where is my package? The order number is 10001.', 'order-tracking'],
    ["Where's my package?", 'order-tracking'],
    ['Where is my order?', 'order-tracking'],
    ['Never mind the refund. When does my other order arrive?', 'order-tracking'],
    ['How many days do I have to return things?', 'return-policy'],
    ['Wo bleibt mein Paket?', 'order-tracking'],
    [
      'Hi,\n\nI ordered a shelf in March. Could you tell me when it will arrive?\n\nMargaret',
      'order-tracking',
    ],
    ['Hi! Order 10002. I do not like the desk. Please refund me. Thanks!', 'returns'],
    ['my vase came in pieces', 'damaged-product'],
    [
      'Hello,\nmy order was delivered this morning. Unfortunately the lamp was smashed.\nSofia',
      'damaged-product',
    ],
    ['Has my parcel been shipped? Also, I would like to return the chair.', 'nobody'],
    ['Thanks, the parcel arrived and it is lovely!', 'nobody'],
    ['I placed an order yesterday. Could you put our VAT number on the invoice?', 'nobody'],
    ['My order number is 10001', 'nobody'],
    ['Please cancel my order', 'nobody'],
  ])('%j goes to %s', async (text, id) => {
    expect(await winnerOf(text, candidates)).toBe(id);
  });

  test('with no agent for it, a question about the policy starts no return', async () => {
    const others = candidates.filter(({ id }) => id !== 'return-policy');
    expect(await winnerOf('What is your return policy?', others)).toBe('nobody');
  });
});

// Model-written and model-labelled. They stay a fair check only while nothing is tuned on them.
describe('four shops that no constant was chosen on', () => {
  const shops = readdirSync('test/models/shops').map((file) => readYaml(`test/models/shops/${file}`));

  async function routeAll(triggerOf) {
    const results = [];
    for (const { agents, messages } of shops) {
      const candidates = Object.entries(agents).map(([id, agent]) => candidate(id, triggerOf(agent)));
      for (const [label, texts] of Object.entries(messages)) {
        for (const text of texts) results.push({ label, winner: await winnerOf(text, candidates) });
      }
    }
    return results;
  }

  test.each([
    ['a description and three examples', (agent) => agent, 0.6],
    ['three examples', ({ examples }) => ({ examples }), 0.6],
    ['a description', ({ description }) => ({ description }), 0.2],
  ])('with %s, most routed messages are right', async (name, triggerOf, leastCoverage) => {
    const results = await routeAll(triggerOf);
    const routed = results.filter(({ winner }) => winner !== 'nobody');
    const right = routed.filter(({ label, winner }) => label === winner).length;
    const inScope = results.filter(({ label }) => label !== 'nobody').length;
    process.stdout.write(`With ${name}: ${right} right of ${routed.length} routed and ${inScope} in scope\n`);

    expect(right / routed.length).toBeGreaterThanOrEqual(0.85);
    expect(right / inScope).toBeGreaterThanOrEqual(leastCoverage);
  });
});
