import fc from 'fast-check';
import { opensInPlayground } from '../../../domain/model/ticket.ts';
import { explain } from '../../../domain/wording/explain.ts';
import { call, configFrom, consult, END, given, reply, withAgent, working } from './scenario.js';

const PRICED = { chat: { model: 'any', price: { input: 1, output: 1 } }, embeddings: 'none' };
const paid = (tokens, more) => ({ type: 'model.called', actor: null, purpose: 'turn', tokens, ...more });
const choosing = (it, entries, ...actions) =>
  it.completes('choose', { actions, memory: it.task('choose').run.memory, entries });

describe("a ticket's budget", () => {
  test.each([
    [undefined, 999_999, 'working'],
    [undefined, 1_000_000, 'handed_off'],
    [false, 50_000_000, 'working'],
    ['false', 50_000_000, 'working'],
  ])('of %s, after %d tokens, leaves it %s', (ticket, tokens, state) => {
    const it = working('assistant', { policy: { budget: { ticket } } });
    expect(choosing(it, [paid(tokens)], call('lookup')).returns(1).view.state).toBe(state);
  });

  test('leaves one call to tell the customer of a write', () => {
    const it = choosing(working(), [paid(1e6)], call('cancel')).returns(1);
    expect(it.task('choose').run.isLastCall).toBe(true);
    expect(it.chooses(call('lookup')).returns(1).view.state).toBe('handed_off');
  });

  test('leaves none to rewrite a text that tells of no write', () => {
    const it = choosing(working(), [paid(1e6)], { type: 'check', text: 'Hi' }, reply('Hi'), END);
    expect(it.completes('check', { objection: { check: 'kind', reason: 'No.' } }).view.state).toBe(
      'handed_off',
    );
  });
});

describe.each([
  ["the day's budget", { budget: { day: 10 } }, { tokensToday: 10 }],
  ["the month's budget", { budget: { monthlyCost: 2.5 } }, { costThisMonth: 2.5 }],
  ['the limit on replies', {}, { repliesInLastHour: 30 }],
])('past %s', (_, policy, usage) => {
  const start = (changes) =>
    given({ models: PRICED, policy, ...changes })
      .using(usage)
      .customerWrites('m1');
  const found = { messageIds: ['m1'], candidates: [{ id: 'assistant', won: true }] };
  const failure = { type: 'fail', why: { code: 'error', text: 'Its specialist failed.' } };

  test.each([
    ['an owner', () => start().routedTo('assistant')],
    ['Classic AI', () => start().routedTo('classic')],
    ['a specialist', () => start().routedTo('tracking').chooses(consult('damage')).chooses(failure)],
    [
      'a draft',
      () =>
        start(withAgent('assistant', { mode: 'suggest' }))
          .routedTo(null)
          .completes('analyse', found),
    ],
  ])("%s calls no model, and the only alert is the limit's", (_who, scenario) => {
    const it = scenario().delivered();
    expect(it.pending).toEqual(['alert']);
    expect(it.task('alert').alert.once).toBeDefined();
    expect(it.view.needsHuman).toBe(true);
  });
});

describe('monthlyCost', () => {
  const withModels = (models, more) => () =>
    configFrom({ policy: { budget: { monthlyCost: 5 } }, models: { ...PRICED, ...models }, ...more });
  const named = { other: { model: 'other' } };

  test.each([
    ['models.chat', withModels({ chat: { model: 'any' } })],
    ['models.chat', withModels({ chat: { model: 'any', apiKey: '${ONLY_ON_WORKERS}' } })],
    ['models.named.other', withModels({ named, judge: 'other' })],
    ['models.named.other', withModels({ named, chat: { ...PRICED.chat, fallback: 'other' } })],
    ['models.named.other', withModels({ named }, withAgent('damage', { model: 'other' }))],
  ])('is refused while %s can be called and has no price', (name, load) => {
    expect(load).toThrow(`cannot hold while ${name} has no price`);
  });

  test('needs none for a model that nobody calls', () => {
    expect(withModels({ named })).not.toThrow();
    expect(withModels({ chat: { model: 'any', apiKey: '' } })).not.toThrow();
  });
});

test("a ticket's cost is known only if that of every call is", () => {
  const calls = fc.oneof(
    fc.integer({ min: 1, max: 9 }).map((cost) => [paid(10, { cost }), cost]),
    fc.constantFrom(
      [paid(10, { cost: 0, isFree: true }), 0],
      [paid(10, { cost: null }), NaN],
      // As 0.2.0 and 0.1.0 recorded it.
      [paid(10, { cost: 0 }), NaN],
      [paid(10), NaN],
    ),
  );
  const property = fc.property(fc.array(calls, { maxLength: 4 }), (made) => {
    const total = made.reduce((sum, [, cost]) => sum + cost, 0);
    const it = choosing(
      working(),
      made.map(([entry]) => entry),
      END,
    );
    expect(it.view.usage.cost).toBe(Number.isNaN(total) ? null : total);
    for (const [entry, cost] of made)
      expect(explain(entry)[0]).toContain(Number.isNaN(cost) ? 'at an unknown cost' : `costing ${cost}`);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['play-0a1b2c3d', null, true],
  ['play-0a1b2c3d', undefined, true],
  ['play-mine', null, true],
  ['play-store-17', undefined, false],
  ['play-12345678', 'play', false],
  ['desk-17', null, false],
])("that %s with the connector %s is the playground's is %s", (id, connector, expected) => {
  expect(opensInPlayground(id, connector)).toBe(expected);
});
