import { dialogueOf, isTooLong } from '../../../agents/instructions/dialogue.ts';
import { working } from '../domain/scenario.js';

const it = working();
const context = { config: it.world.config, ticket: it.ticket, world: it.world };
const customer = (id) => ({ role: 'customer', messageIds: [id] });
const lookUp = (text) => [
  { role: 'model', text: null, calls: [{ id: 'c', name: 'lookup', arguments: '{}' }] },
  { role: 'result', callId: 'c', text },
];

/** The dialogue after so many more exchanges of small talk. */
function after(exchanges, dialogue) {
  for (let index = 0; index < exchanges; index++) {
    const run = { memory: { dialogue }, news: [{ type: 'messages', ids: [`m${index}`] }] };
    dialogue = [...dialogueOf(context, {}, run), { role: 'model', text: 'Indeed.', calls: [] }];
  }
  return dialogue;
}

const opening = [customer('first'), customer('second'), ...lookUp('order 10001')];

test('an agent keeps all of a long conversation', () => {
  expect(after(90, opening)).toHaveLength(opening.length + 180);
});

test('of an endless one it keeps the start and what it looked up, and is told of the gap', () => {
  const dialogue = after(1000, opening);
  expect(dialogue.length).toBeLessThanOrEqual(202);
  expect(dialogue.slice(0, 5)).toEqual([opening[0], { role: 'gap' }, ...opening.slice(1)]);
  expect(dialogue.at(-2).messageIds).toEqual(['m999']);
});

test('results that no longer fit are not dropped, so that the agent hands off', () => {
  const large = Array.from({ length: 7 }, (_, id) => [customer(id), ...lookUp('x'.repeat(60_000))]);
  expect(isTooLong(after(1, large.slice(1).flat()))).toBe(false);
  expect(isTooLong(after(200, large.flat()))).toBe(true);
});
