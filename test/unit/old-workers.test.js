import { markedIdentity, OldWorkers } from '../../workers/old-workers.ts';

const NEW = { identity: markedIdentity() };
const OLD = { identity: '7@old' };

/** Whether they count as gone after each answer: a list of pollers, or an error. */
async function verdictsAfter(answers) {
  const left = [...answers];
  const temporal = {
    options: { namespace: 'default' },
    withDeadline: (_, call) => call(),
    workflowService: {
      async describeTaskQueue() {
        const answer = left.shift();
        if (answer instanceof Error) throw answer;
        return { pollers: answer };
      },
    },
  };
  const oldWorkers = new OldWorkers(temporal, 'baton');
  const verdicts = [];
  while (left.length > 0) verdicts.push(await oldWorkers.review().then(() => oldWorkers.areGone));
  return verdicts;
}

test('where none was ever seen, the first answer settles it', async () => {
  const down = new Error('Temporal is down');
  expect(await verdictsAfter([down, [NEW], down])).toEqual([false, true, true]);
});

test('one that drops off the list for a moment, as in a restart of Temporal, is not taken for gone', async () => {
  expect(await verdictsAfter([[NEW, OLD], [], [NEW], [NEW, OLD]])).not.toContain(true);
});

test('one that stays off the list for 30 looks is gone', async () => {
  const verdicts = await verdictsAfter([[OLD], ...Array.from({ length: 30 }, () => [NEW])]);
  expect(verdicts.indexOf(true)).toBe(30);
});
