// The lifecycle of intents and plans, cell by cell. It is played on the rules alone and on real servers.
// A driver has: configure(agents), customer(), update(fields), command(event), intents(), plannerWill(answer).

const filters = { channel: 'email' };
const draft = [{ reply: 'About {{ ticket.subject }}' }];
const specialist = (id) => ({ id, consultOnly: true, steps: [{ reply: `${id} is done` }] });

const ONE_SHOT = { id: 'drafter', mode: 'suggest', filters, steps: draft };
const DRAFTER = { ...ONE_SHOT, onFollowUp: draft };
const PLANNER = {
  id: 'planner',
  mode: 'suggest',
  filters,
  plans: true,
  instructions: 'Plan.',
  specialists: ['check', 'repay'],
};
const PLANNING = [PLANNER, specialist('check'), specialist('repay')];

export const PLAN = [
  { agent: 'check', task: 'Check the order.' },
  { agent: 'repay', task: 'Refund it.' },
];

/** Each column gives the agents, and which of the first intents a teammate executes. */
const SINGLE_COLUMNS = [
  { name: 'not executed', agents: [DRAFTER] },
  { name: 'in progress', agents: [DRAFTER], execute: 0 },
  { name: 'terminated', agents: [ONE_SHOT], execute: 0 },
];
const PLAN_COLUMNS = [
  { name: 'plan not executed', agents: PLANNING },
  { name: 'plan partly executed', agents: PLANNING, execute: 1 },
  { name: 'plan terminated', agents: PLANNING, execute: 0 },
];

const sends = (type, index) => (driver, ids) =>
  driver.command(index === undefined ? { type } : { type, intentId: ids[index] });
const updates =
  (...changes) =>
  async (driver) => {
    for (const fields of changes) await driver.update(fields);
  };
const then =
  (...events) =>
  async (...args) => {
    for (const event of events) await event(...args);
  };
const writes = (driver) => driver.customer();
const undetectable = updates({ channel: 'chat' });
const plannerReplies = (driver) => driver.plannerWill('reply');
const deletes = (id) => (driver, _, agents) =>
  driver.configure(
    agents
      .filter((agent) => agent.id !== id)
      .map((agent) => ({ ...agent, specialists: agent.specialists?.filter((each) => each !== id) })),
  );
const restores = (driver, _, agents) => driver.configure(agents);
const isRefused =
  (event) =>
  async (...args) =>
    expect(await event(...args)).toBe('conflict');

// A cell lists the first intents in order, then "+" and any new ones. Each is its state (open: not executed,
// going: in progress, done: terminated), then whatever is unusual about it.

const SINGLE_ROWS = [
  ['a customer message', writes, ['open updated', 'going updated', 'done + open']],
  [
    'a reset',
    sends('intents.reset'),
    ['open updated', 'done soft_deleted + open', 'done soft_deleted + open'],
  ],
  [
    'a reset that does not detect it',
    then(undetectable, sends('intents.reset')),
    ['open soft_deleted', 'done soft_deleted', 'done soft_deleted'],
  ],
  ['a re-run', sends('intents.rerun'), ['open updated', 'going', 'done + open']],
  [
    'a re-run that does not detect it',
    then(undetectable, sends('intents.rerun')),
    ['open soft_deleted', 'going', 'done'],
  ],
  ['a refresh', sends('intent.refresh', 0), ['open updated', 'going', 'done']],
  ['a first contract', updates({ contract: 'A' }), ['open hidden', 'going hidden', 'done hidden'], null],
  [
    'a first contract, removed again',
    updates({ contract: 'A' }, { contract: null }),
    ['open hidden', 'going hidden', 'done hidden'],
    null,
  ],
  ['another contract', updates({ contract: 'B' }), ['open hidden', 'going hidden', 'done hidden']],
  [
    'another contract, then the old one',
    updates({ contract: 'B' }, { contract: 'A' }),
    ['open', 'going', 'done'],
  ],
  ['the contract removed', updates({ contract: null }), ['deleted', 'going hidden', 'done hidden']],
  [
    'the contract removed, then back',
    updates({ contract: null }, { contract: 'A' }),
    ['deleted', 'going', 'done'],
  ],
  ['its removal', sends('intent.remove', 0), ['open soft_deleted', 'done soft_deleted', 'done soft_deleted']],
  ['its agent deleted', deletes('drafter'), ['open hidden', 'going hidden', 'done hidden']],
  ['its agent deleted, then back', then(deletes('drafter'), restores), ['open', 'going', 'done']],
];

const AS_IT_WAS = ['open, open, open', 'going, done executed, open', 'done, done executed, done executed'];
const ENDED = ['done, done, done', 'done, done executed, done', 'done, done executed, done executed'];
const REPLACED = ENDED.map((cell) => `${cell} + open, open, open`);
const all = (cells, word) => cells.map((cell) => cell.replaceAll(/,|$/g, ` ${word}$&`));

const PLAN_ROWS = [
  ['a customer message', writes, REPLACED],
  [
    'a reset',
    sends('intents.reset'),
    [
      'open soft_deleted, done alone, done alone + open, open, open',
      'done soft_deleted, done executed alone, done alone + open, open, open',
      'done soft_deleted, done executed alone, done executed alone + open, open, open',
    ],
  ],
  ['a re-run', sends('intents.rerun'), REPLACED],
  ['a refresh of the plan', sends('intent.refresh', 0), AS_IT_WAS],
  ['a refresh of a step', then(plannerReplies, sends('intent.refresh', 2)), AS_IT_WAS],
  [
    'a refresh answered without a plan',
    then(plannerReplies, sends('intent.refresh', 0)),
    [`${ENDED[0]} + open`, `${ENDED[1]} + open`, ENDED[2]],
  ],
  ['a first contract', updates({ contract: 'A' }), all(AS_IT_WAS, 'hidden'), null],
  ['another contract', updates({ contract: 'B' }), all(AS_IT_WAS, 'hidden')],
  ['another contract, then the old one', updates({ contract: 'B' }, { contract: 'A' }), AS_IT_WAS],
  [
    'another contract, then a new plan',
    then(updates({ contract: 'B' }), writes),
    all(ENDED, 'hidden').map((cell) => `${cell} + open, open, open`),
  ],
  [
    'the contract removed',
    updates({ contract: null }),
    ['deleted, deleted, deleted', 'deleted, done executed alone hidden, deleted', all(ENDED, 'hidden')[2]],
  ],
  [
    'the contract removed, then back',
    updates({ contract: null }, { contract: 'A' }),
    ['deleted, deleted, deleted', 'deleted, done executed alone, deleted', ENDED[2]],
  ],
  ['removal of the plan', isRefused(sends('intent.remove', 0)), AS_IT_WAS],
  ['removal of a step', isRefused(sends('intent.remove', 2)), AS_IT_WAS],
  [
    "the plan's agent deleted",
    deletes('planner'),
    [
      'open hidden, open alone, open alone',
      'going hidden, done executed alone, open alone',
      'done hidden, done executed alone, done executed alone',
    ],
  ],
  ["a step's agent deleted", deletes('repay'), AS_IT_WAS.map((cell) => `${cell} hidden`)],
];

/** `start` gives a driver for a new ticket. A driver with `erase` also plays the rows for erasure. */
export function testIntentTables(start, { canErase = false } = {}) {
  const erasure = (cell) => (canErase ? [['erasure', (driver) => driver.erase(), [cell, cell, cell]]] : []);
  describe('a single intent', () =>
    testTable(start, SINGLE_COLUMNS, [...SINGLE_ROWS, ...erasure('deleted')]));
  describe('a plan', () =>
    testTable(start, PLAN_COLUMNS, [...PLAN_ROWS, ...erasure('deleted, deleted, deleted')]));
}

function testTable(start, columns, rows) {
  const cells = rows.flatMap(([row, event, expected, contract = 'A']) =>
    columns.map((column, index) => ({ ...column, row, event, contract, expected: expected[index] })),
  );
  test.each(cells)('$name, after $row: $expected', async ({ agents, execute, event, contract, expected }) => {
    const driver = start();
    await driver.configure(agents);
    await driver.customer({ channel: 'email', subject: 'the first', contract });
    const ids = (await driver.intents()).map(({ id }) => id);
    if (execute !== undefined) expect(await sends('intent.execute', execute)(driver, ids)).toBe('accepted');
    await driver.update({ subject: 'the second' });

    await event(driver, ids, agents);

    expect(summary(await driver.intents(), ids)).toBe(expected);
  });
}

function summary(intents, firstIds) {
  const first = firstIds.map((id) => intents.find((intent) => intent.id === id));
  const added = intents
    .filter(({ id }) => !firstIds.includes(id))
    .map((intent) => words({ ...intent, proposal: null }));
  return [first.map(words), added]
    .map((each) => each.join(', '))
    .filter(Boolean)
    .join(' + ');
}

function words(intent) {
  if (!intent) return 'deleted';
  const { kind, state, visibility, planId, executed, proposal } = intent;
  return [
    { not_executed: 'open', in_progress: 'going', terminated: 'done' }[state],
    proposal?.reply === 'About the second' && 'updated',
    executed && 'executed',
    kind === 'step' && planId === null && 'alone',
    visibility !== 'shown' && visibility,
  ]
    .filter(Boolean)
    .join(' ');
}
