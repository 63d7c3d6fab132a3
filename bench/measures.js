import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { sql } from 'kysely';
import { ASSISTANT, MAIN } from './rig.js';

const ROUNDS = 5;
/** A customer does not write again in the instant of the reply, when its turn is still being wound up. */
const THINKING_MS = 100;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const ms = (value) => `${value.toFixed(1)} ms`;
const ratio = (a, b) => `${(a / b).toFixed(2)}×`;

async function inTurn(count, work) {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await work(index));
  return results;
}

/** The times of each message on one new ticket. */
const conversation = (send, count, id = randomUUID()) =>
  inTurn(count, () => sleep(THINKING_MS).then(() => send(id)));

async function messagesASecond(send, tickets = 50, each = 6) {
  const startedAt = performance.now();
  await Promise.all(
    Array.from({ length: tickets }, (_, __, id = randomUUID()) => inTurn(each, () => send(id))),
  );
  return (tickets * each * 1000) / (performance.now() - startedAt);
}

const latency = async (send) => (await inTurn(4, () => conversation(send, 6))).flat();

/** The systems take turns in every round, so that a slow minute hits them alike. */
async function compare(rig) {
  const systems = { Baton: rig.baton, plain: rig.startPlain(), LangGraph: await rig.startLangGraph() };
  const figures = {};
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, send] of Object.entries(systems)) {
      const [times, rate] = [await latency(send), await messagesASecond(send)];
      await sleep(1000);
      // The first round warms up.
      if (round > 0) (figures[name] ??= []).push({ times, rate });
    }
  }
  const summary = Object.entries(figures).map(([name, rounds]) => ({
    name,
    time: median(rounds.flatMap(({ times }) => times)),
    first: median(rounds.flatMap(({ times }) => times.filter((_, index) => index % 6 === 0))),
    rate: median(rounds.map(({ rate }) => rate)),
  }));
  const [baton] = summary;
  return summary.map(
    ({ name, time, first, rate }) =>
      `${name}: ${ms(time)} (first message ${ms(first)}), ${rate.toFixed(1)} a second` +
      (name === 'Baton'
        ? ''
        : `; Baton takes ${ratio(baton.time, time)} the time, and has 1/${(rate / baton.rate).toFixed(2)} the rate`),
  );
}

async function history(rig) {
  const id = randomUUID();
  const length = async () => (
    await sleep(1000),
    (await rig.temporal.workflow.getHandle(`ticket/${id}`).describe()).historyLength
  );
  await rig.baton(id);
  const lengths = await inTurn(6, async (index) => (index > 0 && (await rig.baton(id)), length()));
  return [
    `${median(lengths.slice(1).map((each, index) => each - lengths[index]))} history events for an answered follow-up`,
  ];
}

async function longTicket(rig) {
  await messagesASecond(rig.baton);
  const [long, short] = [randomUUID(), Array.from({ length: 20 }, () => randomUUID())];
  await Promise.all([
    inTurn(990, () => rig.baton(long)),
    ...short.map((id) => inTurn(9, () => rig.baton(id))),
  ]);
  const pairs = await inTurn(20, async (index) => [
    ...(await conversation(rig.baton, 1, short[index])),
    ...(await conversation(rig.baton, 1, long)),
  ]);
  const [tenth, thousandth] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  return [`10th message ${ms(tenth)}, 1,000th ${ms(thousandth)}: ${ratio(thousandth, tenth)}`];
}

async function sleeping(rig) {
  const typical = async () => median((await inTurn(3, () => latency(rig.baton))).flat());
  await inTurn(2, () => messagesASecond(rig.baton));
  await sleep(3000);
  const empty = await typical();
  await inTurn(10_000 / 50, () => messagesASecond(rig.baton, 50, 1));
  await sleep(30_000);
  const transactions = async () =>
    Number((await sql`select sum(xact_commit) as count from pg_stat_database`.execute(rig.db)).rows[0].count);
  const before = await transactions();
  await sleep(30_000);
  const perSecond = ((await transactions()) - before) / 30;
  const megabytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(rig.worker.pid)])) / 1024;
  const full = await typical();
  return [
    `With 10,000 asleep the worker holds ${megabytes.toFixed(0)} MB, and Postgres runs ${perSecond.toFixed(1)} transactions a second`,
    `Message to reply ${ms(full)}, against ${ms(empty)} before: ${ratio(full, empty)}`,
  ];
}

async function routingCalls(rig) {
  const tracking = {
    id: 'tracking',
    trigger: { examples: ['Has my order shipped?', 'When will it be delivered?'] },
    instructions: 'Track.',
  };
  await rig.configure({ agents: [tracking, { ...ASSISTANT, filters: { channel: 'email' } }] }, 'local');
  const id = randomUUID();
  const cases = {
    'a clear semantic match': [id],
    'a follow-up': [id],
    'an exact match': [randomUUID(), { ticket: { channel: 'email' } }],
  };
  const lines = [];
  for (const [name, args] of Object.entries(cases)) {
    const before = rig.counts.modelCalls;
    await rig.baton(...args);
    lines.push(`${rig.counts.modelCalls - before - 1} chat-model calls to route ${name}`);
  }
  return lines;
}

async function start() {
  const dataDir = await mkdtemp(join(tmpdir(), 'baton-bench-'));
  const shop = ['--config', 'examples/shop/baton.yaml', '--with', 'examples/shop/orders.js'];
  const times = await inTurn(1 + ROUNDS, async () => {
    const startedAt = performance.now();
    const dev = spawn(
      process.execPath,
      [fileURLToPath(MAIN), 'dev', ...shop, '--port', '0', '--data-dir', dataDir],
      { stdio: ['ignore', 'pipe', 'inherit'] },
    );
    let took = NaN;
    for await (const line of createInterface(dev.stdout)) {
      if (line.startsWith('Baton is ready') && dev.kill()) took = performance.now() - startedAt;
    }
    if (dev.exitCode === null) await once(dev, 'exit');
    return took;
  });
  await rm(dataDir, { recursive: true });
  return [`baton dev is ready in ${(median(times.slice(1)) / 1000).toFixed(1)} s`];
}

/** One that takes a rig gets fresh servers. */
export const MEASURES = { compare, history, routingCalls, longTicket, sleeping, start };
