import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { signalTicket } from '../../client/temporal.ts';
import { buryTicket, finishErasure, tombstoneOf, unfinishedErasure } from '../../store/tombstones.ts';
import { useBaton } from '../support/baton.js';
import {
  everythingStored,
  historiesText,
  historyText,
  listedRunIds,
  rowsText,
} from '../../testing/everything-stored.ts';
import { says } from '../support/model-stand-in.js';
import { runCli, spawnCli } from '../support/processes.js';
import { gate } from '../support/stand-in.js';
import { until } from '../support/until.js';

const baton = useBaton({ worker: false });
const message = (text) => ({ id: randomUUID(), type: 'message', from: 'customer', text });
const note = (text) => ({ ...message(text), from: 'teammate', private: true });
const signal = (ticket, event) => signalTicket(baton.temporal, baton.taskQueue, ticket.id, event);
const erase = (ticket) => fetch(ticket.url, { method: 'DELETE' });
const erasureId = (ticket) => `erasure/${tombstoneOf(ticket.id)}`;
const erased = (ticket) => baton.temporal.workflow.getHandle(erasureId(ticket)).result();
const runIdsOf = (ticket) => listedRunIds(baton, `ticket/${ticket.id}`);
const statusOf = async (ticket) => (await ticket.workflow.describe()).status.name;
const runText = (ticket, runId) =>
  historyText(baton.temporal.workflow.getHandle(`ticket/${ticket.id}`, runId));

/** A ticket with a run that has completed, which only a listing can find once there is another. */
async function withCompletedRun(id, text) {
  const ticket = baton.ticket(id);
  await ticket.event(note(text));
  await until(async () => (await statusOf(ticket)) === 'COMPLETED');
  return ticket;
}

/** Signals that the workflow ignores lengthen its history more quickly than events do. */
async function continueAsNew(ticket, text) {
  const query = `WorkflowId = "ticket/${ticket.id}" AND ExecutionStatus = "ContinuedAsNew"`;
  const count = async () => (await baton.temporal.workflow.count(query)).count;
  const before = await count();
  await until(async () => {
    await ticket.event(note(text));
    await Promise.allSettled(Array.from({ length: 50 }, () => ticket.workflow.signal('padding')));
    return (await count()) > before;
  });
}

async function expectNoRuns(ticket, knownRunIds) {
  for (const runId of [undefined, ...knownRunIds]) expect(await runText(ticket, runId)).toBe('');
  await until(async () => (await runIdsOf(ticket)).length === 0);
}

describe('with workers as processes', () => {
  const workers = [];
  function spawnWorker() {
    workers.push(spawnCli(['worker'], { env: { ...baton.env, BATON_LOG_LEVEL: 'debug' } }));
    return workers.at(-1);
  }
  afterAll(() => Promise.all(workers.map((worker) => worker.stop())));

  test('a busy ticket with many runs leaves only a hash, though its worker is killed halfway', async () => {
    const marker = `marker-${randomUUID()}`;
    const answer = gate();
    await baton.configure({ chat: true, agents: [{ id: 'helper', instructions: 'Help.' }] });
    baton.model.script([says('Hello, neighbour'), () => answer.passed.then(() => says(marker))]);
    const first = spawnWorker();

    const ticket = await withCompletedRun(randomUUID(), marker);
    const neighbour = baton.ticket(`${ticket.id.slice(0, -1)}-neighbour`);
    const neighbourBefore = await neighbour.customer('I live next door');
    for (let count = 0; count < 3; count++) await continueAsNew(ticket, marker);
    await ticket.send(message(marker));
    await until(() => baton.model.requests.length === 2);

    const runIds = await runIdsOf(ticket);
    expect(runIds.length).toBeGreaterThanOrEqual(4);
    expect(await rowsText(baton)).toContain(marker);
    expect(await runText(ticket, runIds.at(-1))).toContain(marker);
    expect(await historiesText(baton, `ticket/${ticket.id}`)).toContain(marker);

    // While this holds the ticket's row, the erasure cannot get to its end.
    await baton.store.db.transaction().execute(async (tx) => {
      await tx.selectFrom('tickets').select('id').where('id', '=', ticket.id).forKeyShare().execute();
      expect((await erase(ticket)).status).toBe(202);
      await until(async () => (await historiesText(baton, erasureId(ticket))).includes('deleteRuns'));
      baton.logs.push(...Object.values(await first.stop('SIGKILL')));

      expect(await rowsText(baton)).toContain(marker);
      for (const url of [ticket.url, `${ticket.url}/history`]) expect((await fetch(url)).status).toBe(404);
      const { tickets } = await (await fetch(`${baton.gateway.url}/v1/tickets`)).json();
      expect(tickets.map(({ id }) => id)).toEqual([neighbour.id]);
    });
    answer.open();
    const second = spawnWorker();
    await erased(ticket);

    expect((await ticket.post(message(marker))).status).toBe(410);
    baton.logs.push(...Object.values(await second.stop()));
    await expectNoRuns(ticket, runIds);
    expect(baton.logs.join()).toContain('ticket advanced');
    expect(await everythingStored(baton, [ticket.id, neighbour.id])).not.toContain(marker);
    expect((await rowsText(baton)) + (await historiesText(baton, erasureId(ticket)))).not.toContain(
      ticket.id,
    );
    expect(ticket.actions()).toEqual([]);
    expect(await neighbour.view()).toEqual(neighbourBefore);
    expect(await historiesText(baton, `ticket/${neighbour.id}`)).toContain('I live next door');
  }, 120_000);
});

describe('with a worker', () => {
  beforeAll(async () => {
    await baton.configure({});
    await baton.startWorker();
  });

  test('a run that a late signal starts erases itself', async () => {
    const ticket = baton.ticket();
    await buryTicket(baton.store.db, ticket.id);
    await erase(ticket);
    await erased(ticket);

    const marker = `marker-${randomUUID()}`;
    await signal(ticket, message(marker));
    const { runId } = await ticket.workflow.describe();
    expect(await runText(ticket, runId)).toContain(marker);
    await until(async () => (await runText(ticket, runId)) === '');
    await erased(ticket);
    expect(await everythingStored(baton, [ticket.id])).not.toContain(marker);
    expect(await rowsText(baton)).not.toContain(ticket.id);
  });

  test('an id is text in the search for its runs', async () => {
    const bystander = await withCompletedRun('a', 'Still here');
    const ids = [
      'a" OR WorkflowId != "',
      "a' b",
      'a\\',
      'a\\"\\n',
      'a/b?c#d',
      'a%',
      '_',
      'a ',
      'ä😀',
      `'%_!"`,
    ];
    const tickets = await Promise.all(
      ids.map(async (id) => {
        const ticket = await withCompletedRun(id, 'One');
        await ticket.event(note('Two'));
        await until(async () => (await runIdsOf(ticket)).length === 2);
        await until(async () => (await statusOf(ticket)) === 'COMPLETED');
        return ticket;
      }),
    );
    await Promise.all(
      tickets.map(async (ticket) => {
        const runIds = await runIdsOf(ticket);
        await erase(ticket);
        await erased(ticket);
        await expectNoRuns(ticket, runIds);
      }),
    );
    expect(await historiesText(baton, 'ticket/a')).toContain('Still here');
    expect((await bystander.view()).messages).toHaveLength(1);
  });

  test('a model call that ends after the erasure writes and sends nothing', async () => {
    const marker = `marker-${randomUUID()}`;
    const answer = gate();
    await baton.configure({ chat: true, agents: [{ id: 'helper', instructions: 'Help.' }] });
    baton.model.script([() => answer.passed.then(() => says(marker))]);
    const ticket = baton.ticket();
    await ticket.send(message(marker));
    await until(() => baton.model.requests.length === 1);
    await erase(ticket);
    answer.open();
    await erased(ticket);
    expect(await everythingStored(baton, [ticket.id])).not.toContain(marker);
    expect(ticket.actions()).toEqual([]);
  });

  test('a failing step is retried, and its error does not put the id into Temporal', async () => {
    const { db } = baton.store;
    const ticket = baton.ticket();
    await ticket.event(note('Hello'));
    await sql`
      create function refuse() returns trigger language plpgsql as $$ begin raise 'Keeping %', old.id; end $$;
      create trigger refuse before delete on tickets for each row execute function refuse()`.execute(db);
    await erase(ticket);
    await until(() => baton.logs.join().includes(`Keeping ${ticket.id}`));
    await sql`drop function refuse cascade`.execute(db);
    await erased(ticket);
    const history = await historiesText(baton, erasureId(ticket));
    expect(history).toContain('The step failed');
    expect(history + (await rowsText(baton))).not.toContain(ticket.id);
  });

  test('baton erase needs the admin token, and is safe to repeat', async () => {
    const gateway = await baton.startGateway({ tokens: { api: 'api', admin: 'admin' } });
    const ticket = baton.ticket(`desk/${randomUUID()}`);
    const run = (env, ...flags) =>
      runCli(['erase', ticket.id, '--url', gateway.url, ...flags], {
        env: { BATON_API_TOKEN: 'api', ...env },
      });
    try {
      await ticket.event(note('Hello'));
      expect(await run({})).toMatchObject({ code: 1, stderr: expect.stringContaining('BATON_ADMIN_TOKEN') });
      expect((await fetch(ticket.url)).status).toBe(200);

      expect((await run({ BATON_ADMIN_TOKEN: 'admin' })).stdout).toContain('is being erased');
      const { stdout } = await run({ BATON_ADMIN_TOKEN: 'admin' }, '--json');
      expect(JSON.parse(stdout)).toEqual({ ticketId: ticket.id, workflowId: erasureId(ticket) });
      await erased(ticket);
      expect(await rowsText(baton)).not.toContain(ticket.id);
    } finally {
      await gateway.stop();
    }
  });
});

test('a pass does not finish an erasure that was requested again since it began', async () => {
  const { db } = baton.store;
  const id = randomUUID();
  const unfinished = () => unfinishedErasure(db, tombstoneOf(id));
  await buryTicket(db, id);
  const atStart = await unfinished();
  await buryTicket(db, id);
  expect(await finishErasure(db, atStart)).toBe(false);
  expect(await finishErasure(db, await unfinished())).toBe(true);
  expect(await unfinished()).toBeNull();
});
