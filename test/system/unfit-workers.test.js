import { sql } from 'kysely';
import { SCHEMA_VERSION } from '../../domain/model/ticket.ts';
import { migrate, requireMigrated } from '../../store/migrations.ts';
import { useBaton } from '../support/baton.js';
import { says } from '../support/model-stand-in.js';
import { spawnCli } from '../support/processes.js';
import { named } from '../support/shop-config.js';
import { until } from '../support/until.js';

const baton = useBaton({ movableClock: false, env: { REPLY_LIMIT: '30' } });
const CUSTOMER = { type: 'message', from: 'customer', text: 'Hi' };
const rewrite = (ticket, changes) =>
  sql`update tickets set ticket = (ticket::jsonb || ${JSON.stringify(changes)})::json where id = ${ticket.id}`.execute(
    baton.store.db,
  );
const isRetrying = async (ticket) => (await ticket.workflow.describe()).raw.pendingActivities[0]?.attempt > 2;

async function withWorkerLacking(variable, use) {
  const { [variable]: _, ...env } = baton.env;
  const worker = spawnCli(['worker', '--port', '0'], { env });
  try {
    const [, url] = await worker.printed(/"url":"(.*?)"/);
    await use(() => fetch(`${url}/readyz`));
  } finally {
    await worker.stop();
  }
}

test('a worker that lacks a variable of the others says so, and leaves tickets to them', async () => {
  await baton.configure({ chat: true, agents: { id: 'clerk', instructions: 'Help.' } });
  await withWorkerLacking('MODEL_KEY', async (readiness) => {
    expect(await (await readiness()).json()).toMatchObject({
      ok: false,
      reason: expect.stringMatching(/MODEL_KEY/),
    });
    const tickets = Array.from({ length: 12 }, () => baton.ticket());
    baton.model.script(tickets.map(() => says('Hello.')));
    await Promise.all(tickets.map((ticket) => ticket.customer('Hi')));
    expect(tickets.flatMap((ticket) => ticket.replies())).toHaveLength(tickets.length);
    expect(baton.alerts.requests.map(({ body }) => body.text)).toEqual([
      expect.stringMatching(/lacks MODEL_KEY/),
    ]);
  });
});

test('a ticket waits while no worker can use the configuration', async () => {
  await baton.configure({});
  await baton.worker.stop();
  const ticket = baton.ticket();
  await withWorkerLacking('REPLY_LIMIT', async (readiness) => {
    expect((await readiness()).status).toBe(200);
    await baton.configure({ agents: named('patient'), policy: { replyLimit: '${REPLY_LIMIT}' } });
    await ticket.send(CUSTOMER);
    await until(async () => (await isRetrying(ticket)) && (await readiness()).status === 503);
  }).finally(baton.startWorker);
  await ticket.settled();
  expect(ticket.replies()).toEqual(['patient']);
});

test('a ticket that a newer release stored is left for one', async () => {
  await baton.configure({ agents: named('agent') });
  const ticket = baton.ticket();
  await ticket.customer('Hi');
  await rewrite(ticket, { schemaVersion: 99 });
  await ticket.send(CUSTOMER);
  await until(() => isRetrying(ticket));
  expect(await ticket.view()).toMatchObject({ status: 503, detail: expect.stringMatching(/newer release/) });
  await rewrite(ticket, { schemaVersion: SCHEMA_VERSION });
  await ticket.settled();
  expect(ticket.replies()).toHaveLength(2);
});

test('a database from a newer release is refused', async () => {
  const { db } = baton.store;
  await sql`insert into kysely_migration values ('9999-later', '9999')`.execute(db);
  await expect(requireMigrated(db)).rejects.toThrow(/newer release/);
  await expect(migrate(db)).rejects.toThrow(/newer release/);
  await sql`delete from kysely_migration where name = '9999-later'`.execute(db);
});

test('a ticket on which the rules fail keeps its message, is parked for the team, and can go on', async () => {
  await baton.configure({ agents: named('agent') });
  const ticket = baton.ticket();
  await ticket.customer('Hi');
  await rewrite(ticket, { baton: { state: 'working', turn: {} } });
  const view = await ticket.customer('Still there?');
  expect(view).toMatchObject({ needsHuman: true, humanOnly: true });
  expect(view.messages.map(({ text }) => text)).toContain('Still there?');
  expect(ticket.notes()).toEqual([expect.stringMatching(/could not go on/)]);
  expect(baton.alerts.requests).toHaveLength(1);
  await ticket.update({ humanOnly: false });
  await ticket.customer('And now?');
  expect(ticket.replies()).toHaveLength(2);
});

test('renaming a connector warns of the tickets that it cuts off', async () => {
  await baton.configure({});
  await baton.ticket().customer('Hi');
  const connectors = { id: 'renamed', type: 'webhook', url: baton.desk.url, secret: '${DESK_SECRET}' };
  expect((await baton.configure({ connectors })).warnings).toEqual([
    expect.stringMatching(/desk is gone, and \d+ unresolved/),
  ]);
  expect((await baton.configure({})).warnings).toBeUndefined();
});
