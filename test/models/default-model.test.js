import { DEFAULT_BARS } from '../../domain/model/routing.ts';
import { Embedders } from '../../matching/embedder.ts';
import { createMatcher } from '../../matching/matcher.ts';

const tracking = {
  id: 'order-tracking',
  bar: DEFAULT_BARS.agent,
  trigger: {
    description: 'Questions about where an order is or when it arrives.',
    examples: ['Has my order shipped?', 'When will it be delivered?'],
    exclusions: ['I want to send an order back'],
  },
};
const cancellation = {
  id: 'cancellation',
  bar: DEFAULT_BARS.workflow,
  trigger: { examples: ['I want to cancel my order', 'Stop the order I just placed'], exclusions: [] },
};

const embedders = new Embedders(() => {});
const embedder = embedders.get({ kind: 'local' });
const matcher = createMatcher({ embedder, judge: null });

beforeAll(() => embedder.embed(['Hello']));
afterAll(() => embedders.close());

test.each([
  ["Where's my package?", ['order-tracking']],
  ['Where is my order?', ['order-tracking']],
  ['Where is order 10023?', ['order-tracking']],
  ['Please cancel my order', ['cancellation']],
  ['Hi, I need to cancel the order I made yesterday. Thank you!', ['cancellation']],
  ['I would like to send my order back', []],
  ['Please cancel my subscription', []],
  ['Good evening', []],
  ['thanks a lot', []],
  ['I need help', []],
  ["Where's my cat?", []],
  ['What is the capital of France?', []],
  ['Wie wird das Wetter morgen?', []],
])('%j matches %j', async (text, ids) => {
  const agents = await matcher.pickOne({ text, context: [], candidates: [tracking] });
  const workflows = await matcher.pickEach({ text, context: [], candidates: [cancellation] });
  const matched = [...agents, ...workflows].filter((score) => score.matched);
  expect(matched.map(({ id }) => id)).toEqual(ids);
});

test('a German message that the model cannot match to English examples reaches the judge', async () => {
  const ruling = { matches: [{ topic: tracking.id, certainty: 'certain' }] };
  const withJudge = createMatcher({ embedder, judge: async () => ruling });
  const scores = await withJudge.pickOne({
    text: 'Wo ist mein Paket?',
    context: [],
    candidates: [tracking],
  });
  expect(scores).toMatchObject([{ matched: true, reason: expect.stringMatching(/^The chat model/) }]);
});

test('a very long message is embedded by its beginning', async () => {
  const [vector] = await embedder.embed(['a b c '.repeat(150_000)]);
  expect(Math.hypot(...vector)).toBeCloseTo(1);
});
