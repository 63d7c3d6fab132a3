import { whoCouldAnswer } from '../../../domain/views/summary.ts';
import { answered, asking, given } from './scenario.js';

const steps = { reply: 'Hello' };
const byMeaning = { id: 'tracking', trigger: { description: 'Orders' }, steps, onFollowUp: steps };

test.each([
  [
    'everyone eligible, in order',
    () => given({ agents: byMeaning }),
    ['tracking', 'cancellation', 'classic'],
  ],
  [
    'nobody behind a catch-all',
    () => given({ agents: [{ id: 'rest', steps }, byMeaning] }),
    ['tracking', 'rest'],
  ],
  ['the agent with the follow-up', () => answered('tracking'), ['tracking']],
  [
    'neither that agent nor Classic AI after a teammate',
    () => answered('tracking', { agents: byMeaning }).teammateReplies(),
    ['cancellation'],
  ],
  ['nobody during a takeover', () => asking().teammateReplies(), []],
])('could answer: %s', (_, start, ids) => {
  const { world, ticket } = start();
  expect(whoCouldAnswer(world.config, ticket).map(({ id }) => id)).toEqual(ids);
});
