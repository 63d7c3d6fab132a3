// node bench/reviews.js EXAMPLES MESSAGES, with two files as for `baton eval --examples`
import { mkdtemp, rm } from 'node:fs/promises';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { sql } from 'kysely';
import { Assembly } from '../dist/baton.js';
import { startEmbeddedStack } from '../dist/embedded/stack.js';
import { readRows } from '../dist/evaluation/routing/rows.js';
import { withoutQueryTimeout } from '../dist/store/pool.js';
import { inTurn, median, ms, ratio } from './timing.js';

const REVIEWS = 5000;
const TICKETS = 50_000;

const [examples, messages] = await Promise.all(process.argv.slice(2, 4).map((file) => readRows(file)));
const idOf = (label) => label.toLowerCase().replaceAll(/[^a-z\d]+/g, '-');
const agents = [...new Set(examples.map(({ agent }) => agent))].map((label) => ({
  id: idOf(label),
  trigger: { examples: examples.filter(({ agent }) => agent === label).map(({ text }) => text) },
  steps: [{ reply: 'Never sent.' }],
}));

const dataDir = await mkdtemp(join(tmpdir(), 'baton-bench-'));
const stack = await startEmbeddedStack({ dataDir, report() {}, ui: false });
const opened = [];
try {
  const plain = await open(stack.databaseUrl);
  await sql`create database taught`.execute(plain.db);
  const url = Object.assign(new URL(stack.databaseUrl), { pathname: 'taught' }).href;
  await teach(await open(url));
  await timeDecisions(plain, await open(url));
  await withoutQueryTimeout(() => seedTickets(plain.db));
  await timeGaps(plain);
  console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
} finally {
  await Promise.all(opened.map((baton) => baton.close()));
  await stack.stop();
  await rm(dataDir, { recursive: true });
}

/** Each has an embedder of its own, so that none finds a message in another's cache. */
async function open(DATABASE_URL) {
  const baton = new Assembly({ env: { DATABASE_URL, TEMPORAL_ADDRESS: stack.temporalAddress } });
  opened.push(baton);
  await baton.migrate();
  await baton.apply({ agents });
  const gateway = await baton.gateway({ localOnly: true, tokens: {} });
  async function time(path, body) {
    const post = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const startedAt = performance.now();
    const response = await gateway(new Request(`http://localhost/v1/${path}`, body && post));
    const answer = await response.text();
    if (!response.ok) throw new Error(`${path}: ${answer}`);
    return performance.now() - startedAt;
  }
  return { db: baton.store.db, time };
}

/** Every second message, again and again with a number that makes it another text. */
async function teach({ db, time }) {
  const reviewed = messages.filter((_, index) => index % 2 === 1);
  const taught = Array.from({ length: REVIEWS }, (_, index) => {
    const { text, agent } = reviewed[index % reviewed.length];
    return { text: `${text} ${index}`, agent: idOf(agent) || null };
  });
  console.log(`${REVIEWS} reviews taught in ${ms(await time('examples', { examples: taught }))}`);
  // As autovacuum would have.
  await sql`vacuum analyze`.execute(db);
}

/** The two take turns, so that a slow minute hits them alike. */
async function timeDecisions(plain, taught) {
  for (const { time } of [plain, taught]) {
    const delay = monitorEventLoopDelay();
    delay.enable();
    const first = await time('route', { text: 'Good evening to you' });
    const which = time === plain.time ? 'without' : 'with';
    console.log(`First decision ${which} reviews: ${ms(first)}, longest pause ${ms(delay.max / 1e6)}`);
    delay.disable();
  }
  const texts = [...new Set(messages.filter((_, index) => index % 2 === 0).map(({ text }) => text))];
  const pairs = await inTurn(texts.length, (index) =>
    inTurn(2, (side) => [plain, taught][side].time('route', { text: texts[index] })),
  );
  const [without, withReviews] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  console.log(
    `Median decision: ${ms(without)} without, ${ms(withReviews)} with, ${ratio(withReviews, without)}`,
  );
}

/** Over 30 days, each with ten entries. Nobody took one ticket in ten, and another was handed off. */
async function seedTickets(db) {
  const texts = messages.map(({ text }) => text);
  await sql`
    with given as (
      select n, 'T-' || n as id, now() - (${TICKETS} - n) * interval '30 days' / ${TICKETS} as at
      from generate_series(1, ${TICKETS}::int) as n
    ), added as (
      insert into tickets (id, ticket, updated_at) select id, '{}', at from given
    ), said as (
      insert into messages (ticket_id, id, at, sender, private, automated, text, attachments)
      select id, 'm', at, 'customer', false, false, (${texts}::text[])[n % ${texts.length} + 1] || ' ' || n % 9973, '[]'
      from given
    )
    insert into history (ticket_id, at, type, entry)
    select id, at, type, json_build_object('type', type, 'messageIds', array['m'], 'role', 'owner',
      'actor', json_build_object('id', 'a'), 'stage', case when n % 10 = 0 then 'none' else 'semantic' end)
    from given, unnest(array['message', 'state', 'routed', 'started', 'model.called', 'tool.called', 'model.called',
      'delivered', case when n % 10 = 1 then 'handed_off' else 'finished' end, 'state']) with ordinality as each (type, place)
    order by n, place`.execute(db);
  await sql`vacuum analyze`.execute(db);
}

async function timeGaps({ time }) {
  const [first, ...later] = await inTurn(6, () => time('gaps?hours=720'));
  console.log(`Gaps among ${TICKETS} tickets: ${ms(first)} at first, then a median of ${ms(median(later))}`);
}
