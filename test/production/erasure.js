import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import pg from 'pg';
import { inScene } from '../chaos/scene.js';
import { until } from '../support/until.js';
import { productionShape } from './shape.js';

const PREPARE_LIMIT_MS = 10 * 60_000;
const ERASE_LIMIT_MS = 200_000;
const ID_PREFIX = 'erased-';

/** Erases tickets of every kind at once, on a Temporal with no dynamic configuration, and looks for what is left. */
export async function erasesAtOnce({ seed, erasures, shards }) {
  let shape;
  const options = { dynamicConfig: false, temporalEnvironment: { NUM_HISTORY_SHARDS: shards } };
  const shapeIn = async (dataDir) => (shape = await productionShape(dataDir, options));
  return inScene({ seed, shapeIn }, async ({ helpdesk, outside }) => {
    outside.isFaulty = false;
    const connection = await Connection.connect({ address: shape.temporalAddress });
    const temporal = new Client({ connection });
    const marker = randomUUID();
    const kinds = Object.values(ticketKinds(helpdesk, temporal, marker));
    const tickets = Array.from({ length: erasures }, (_, index) => ({
      id: `${ID_PREFIX}${index}`,
      ...kinds[index % kinds.length],
    }));
    await helpdesk.say('bystander', 'answer');
    await Promise.all(tickets.map(({ id, prepare }) => prepare(id)));

    const traces = () => tracesOf(shape.databaseUrl, marker);
    const before = await traces();
    console.log('Rows before:', before);

    const startedAt = Date.now();
    const seconds = await Promise.all(
      tickets.map(async ({ id, meanwhile }) => {
        const [workflowId] = await Promise.all([requestErasure(helpdesk, id), meanwhile?.(id)]);
        const hasFinished = async () =>
          (await temporal.workflow.getHandle(workflowId).describe()).status.name === 'COMPLETED' ||
          sleep(1000, false);
        await until(hasFinished, ERASE_LIMIT_MS).catch(() => console.log(`${id} was not erased in time`));
        return (Date.now() - startedAt) / 1000;
      }),
    );
    seconds.sort((a, b) => a - b);
    const [median, last] = [seconds[Math.floor(erasures / 2)], seconds.at(-1)].map((each) => each.toFixed(0));
    console.log(
      `${erasures} erasures on ${shards} history shards: half took ${median} s, and the last ${last} s.`,
    );

    // Temporal removes a run from its listing a moment after the run itself.
    const isClean = await until(async () => Object.keys(await traces()).length === 0).catch(() => false);
    console.log('Rows after:', await traces());
    const isBystanderKept = (await helpdesk.view('bystander')).messages.length > 0;
    await connection.close();
    const wasVisible = 'baton.messages' in before && 'temporal.history_node' in before;
    return wasVisible && isClean && isBystanderKept && seconds.at(-1) * 1000 < ERASE_LIMIT_MS;
  });
}

function ticketKinds(helpdesk, temporal, marker) {
  const say = (id) => helpdesk.say(id, 'ask', { about: marker });
  const note = () => ({ id: randomUUID(), type: 'message', from: 'teammate', private: true, text: marker });
  const handleOf = (id) => temporal.workflow.getHandle(`ticket/${id}`);

  async function completeRun(id) {
    await helpdesk.post(id, note());
    await until(async () => (await handleOf(id).describe()).status.name === 'COMPLETED', PREPARE_LIMIT_MS);
  }

  /** Signals that the workflow ignores lengthen its history more quickly than events do. */
  async function continueAsNew(id) {
    const { runId } = await handleOf(id).describe();
    await until(async () => {
      await Promise.allSettled(Array.from({ length: 50 }, () => handleOf(id).signal('padding')));
      await helpdesk.post(id, note());
      return (await handleOf(id).describe()).runId !== runId;
    }, PREPARE_LIMIT_MS);
  }

  return {
    sleeping: { prepare: say },
    completed: { prepare: completeRun },
    reopened: { prepare: (id) => completeRun(id).then(() => say(id)) },
    continued: { prepare: (id) => say(id).then(() => continueAsNew(id)) },
    busy: {
      prepare: say,
      meanwhile: (id) => helpdesk.post(id, { ...note(), from: 'customer', private: false }, 410),
    },
  };
}

function requestErasure(helpdesk, id) {
  return until(async () => {
    const response = await helpdesk.call(`tickets/${id}`, { method: 'DELETE' });
    return response.status === 202 && (await response.json()).workflowId;
  });
}

/**
 * For each table of all three databases that has any, the rows with the tickets' text. In Baton's tables and
 * in Temporal's records of runs, their ids count too. Temporal's queues name a run until its timers are due.
 */
async function tracesOf(databaseUrl, marker) {
  const traces = {};
  for (const database of ['baton', 'temporal', 'temporal_visibility']) {
    const client = new pg.Client(Object.assign(new URL(databaseUrl), { pathname: database }).href);
    await client.connect();
    const tables = await client.query(`select tablename from pg_tables where schemaname = 'public'`);
    for (const { tablename } of tables.rows) {
      const texts = database === 'baton' || tablename.includes('executions') ? [marker, ID_PREFIX] : [marker];
      const pattern = texts.flatMap((text) => [text, Buffer.from(text).toString('hex')]).join('|');
      const { rows } = await client.query(`select count(*)::int from "${tablename}" t where t::text ~ $1`, [
        pattern,
      ]);
      if (rows[0].count > 0) traces[`${database}.${tablename}`] = rows[0].count;
    }
    await client.end();
  }
  return traces;
}
