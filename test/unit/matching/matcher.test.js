import { DEFAULT_BARS } from '../../../domain/model/routing.ts';
import { Embedders } from '../../../matching/embedder.ts';
import { createMatcher, warmUp } from '../../../matching/matcher.ts';
import { bagOfWords, startEmbeddingsStandIn } from '../../support/embeddings-stand-in.js';

const candidate = (id, examples, exclusions = [], bar = DEFAULT_BARS.agent) => ({
  id,
  bar,
  trigger: { examples, exclusions },
});
const boiler = candidate('boiler', ['boiler leaks water', 'boiler makes noise'], ['boiler leaks gas smell']);
const meter = candidate('meter', ['submit meter reading', 'meter display blank']);
const UNCLEAR =
  'strange noise upstairs near boiler cupboard every single night lately, tenants downstairs keep waking, nobody sleeps anymore';

const request = (text, candidates = [boiler, meter], context = []) => ({ text, context, candidates });
const matchedIds = (scores) => scores.filter(({ matched }) => matched).map(({ id }) => id);
const judgeSaying = (...matches) =>
  jest.fn(async () => ({ matches: matches.map(([topic, certainty]) => ({ topic, certainty })) }));

let endpoint, embedders, embedder;

async function useEndpoint(options) {
  endpoint = await startEmbeddingsStandIn(options);
  embedders = new Embedders(() => {});
  embedder = embedders.get(endpoint.settings);
}
const pickOne = (judge, ...args) => createMatcher({ embedder, judge }).pickOne(request(...args));
const pickEach = (judge, ...args) => createMatcher({ embedder, judge }).pickEach(request(...args));

afterEach(() => Promise.all([embedders.close(), endpoint.close()]));

describe.each([0, 0.8])('with embeddings alone, where unrelated texts have a cosine of %d', (floor) => {
  beforeEach(() => useEndpoint({ embed: (text) => bagOfWords(text, floor) }));

  test.each([
    ['our boiler leaks water badly', ['boiler']],
    ['submit meter reading 4711081', ['meter']],
    ['boiler leaks gas', []],
    ['hello', []],
    ['giraffes eat leaves', []],
    ['boiler leaks water, meter display blank', []],
    [
      'Dear Jo,\nGiraffes eat leaves high up in tall trees. Our boiler leaks water. Zebras graze.\nAl',
      ['boiler'],
    ],
    ['Boiler leaks water. Meter display blank.', []],
    ['Boiler makes noise. Boiler leaks gas.', []],
    ['  ', []],
  ])('%j matches %j', async (text, ids) => {
    expect(matchedIds(await pickOne(null, text))).toEqual(ids);
  });

  test('an example matches whatever the bar, its letter case or its punctuation', async () => {
    expect(matchedIds(await pickOne(null, 'Boiler makes noise!', [{ ...boiler, bar: 1 }]))).toEqual([
      'boiler',
    ]);
  });

  test('a reason never rounds the confidence across the bar', async () => {
    const scoreAt = async (bar) => (await pickOne(null, 'boiler leaks badly', [{ ...boiler, bar }]))[0];
    const figureIn = ({ reason }) => Number(/confidence of ([\d.]+),/.exec(reason)[1]);
    const { confidence } = await scoreAt(0.6);
    expect(figureIn(await scoreAt(confidence + 1e-6))).toBeLessThan(confidence + 1e-6);
    expect(figureIn(await scoreAt(confidence - 1e-6))).toBeGreaterThanOrEqual(confidence - 1e-6);
  });

  test('a trigger borrows the wordings of a common request, unless it excludes that request', async () => {
    const examples = ['I forgot my password again'];
    const text = 'Ich habe leider mein Passwort vergessen';
    expect(matchedIds(await pickOne(null, text, [candidate('login', examples)]))).toEqual(['login']);
    const narrow = candidate('login', examples, ['I forgot my password']);
    expect(matchedIds(await pickOne(null, text, [narrow]))).toEqual([]);
  });

  test('a lone candidate does not win by default', async () => {
    expect(matchedIds(await pickOne(null, 'submit meter reading', [boiler]))).toEqual([]);
  });

  test('twins tie when they compete, and both match by themselves', async () => {
    const twins = [boiler, { ...boiler, id: 'twin' }].map((one) => ({ ...one, bar: 0.3 }));
    expect(matchedIds(await pickOne(null, 'boiler leaks water', twins))).toEqual([]);
    expect(matchedIds(await pickEach(null, 'boiler leaks water', twins))).toEqual(['boiler', 'twin']);
  });

  test("one candidate's exclusion leaves the message to another", async () => {
    const scores = await pickOne(null, 'boiler leaks gas', [
      boiler,
      candidate('gas', ['boiler leaks gas smell']),
    ]);
    expect(matchedIds(scores)).toEqual(['gas']);
    expect(scores[0].reason).toMatch(/exclusions/);
  });
});

describe('the cascade', () => {
  beforeEach(() => useEndpoint());

  test.each(['our boiler leaks water badly', 'giraffes eat leaves', 'thanks'])(
    '%j needs no judge',
    async (text) => {
      const judge = judgeSaying();
      await pickOne(judge, text);
      await pickEach(judge, text);
      expect(judge).not.toHaveBeenCalled();
    },
  );

  test('an unclear message goes to the judge with a shortlist and its context', async () => {
    const judge = judgeSaying(['boiler', 'likely']);
    const others = Array.from({ length: 9 }, (_, i) => candidate(`other-${i}`, [`subject${i}`]));
    const context = [{ from: 'support', text: 'What is wrong?' }];
    const scores = await pickOne(judge, UNCLEAR, [...others, boiler], context);

    expect(matchedIds(scores)).toEqual(['boiler']);
    const asked = JSON.parse(judge.mock.calls[0][0].user);
    expect(asked).toMatchObject({ message: UNCLEAR, earlier: context });
    expect(asked.topics).toHaveLength(5);
    expect(asked.topics[0]).toEqual({
      id: 'boiler',
      examples: ['boiler makes noise', 'boiler leaks water'],
      exclusions: boiler.trigger.exclusions,
    });
  });

  test('a workflow needs the judge to be certain', async () => {
    const workflow = [{ ...boiler, bar: DEFAULT_BARS.workflow }];
    expect(matchedIds(await pickEach(judgeSaying(['boiler', 'likely']), UNCLEAR, workflow))).toEqual([]);
    expect(matchedIds(await pickEach(judgeSaying(['boiler', 'certain']), UNCLEAR, workflow))).toEqual([
      'boiler',
    ]);
  });

  test.each([
    ['names none', judgeSaying(), /did not choose/],
    ['names two', judgeSaying(['boiler', 'certain'], ['meter', 'certain']), /another candidate/],
    ['invents a topic', judgeSaying(['refunds', 'certain']), /invalid answer/],
    ['answers in prose', async () => null, /invalid answer/],
    ['is down', () => Promise.reject(new Error(UNCLEAR)), /chat model is unavailable/],
  ])('nothing matches when the judge %s', async (_, judge, reason) => {
    const scores = await pickOne(judge, UNCLEAR);
    expect(matchedIds(scores)).toEqual([]);
    expect(scores[0].reason).toMatch(reason);
    expect(JSON.stringify(scores)).not.toContain('cupboard');
  });

  test('without embeddings the judge works alone, and without either nothing matches', async () => {
    embedder = null;
    expect(matchedIds(await pickOne(judgeSaying(['meter', 'certain']), 'my reading'))).toEqual(['meter']);
    expect(matchedIds(await pickOne(null, 'boiler leaks water'))).toEqual([]);
  });

  test('an endpoint that is down is not confident, says so, and serves again once it is back', async () => {
    endpoint.failWith(503);
    await warmUp(embedder, [boiler.trigger]);
    expect(await pickOne(null, 'boiler leaks water', [boiler])).toEqual([
      {
        id: 'boiler',
        matched: false,
        confidence: null,
        reason: 'Not confident: The embeddings endpoint answered 503: The stand-in is down.',
      },
    ]);
    endpoint.recover();
    expect(matchedIds(await pickOne(null, 'boiler leaks water'))).toEqual(['boiler']);
  });

  test('after warming up, a message is embedded once and the triggers not again', async () => {
    await warmUp(embedder, [boiler.trigger, meter.trigger]);
    endpoint.requests.length = 0;
    await Promise.all([pickOne(null, UNCLEAR), pickEach(null, UNCLEAR, structuredClone([meter]))]);
    expect(endpoint.requests.map(({ input }) => input)).toEqual([[UNCLEAR]]);
  });
});
