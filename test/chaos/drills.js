import { gate } from '../support/stand-in.js';
import { until } from '../support/until.js';

// Two single faults, timed and counted apart from the storm.

const TICKETS = 10;

/** Kills a worker that has model calls in flight and idle tickets cached. Gives the seconds until all are answered. */
export async function recoveryDrill(scene) {
  const { cluster, helpdesk } = scene;
  const idle = ticketIds('idle');
  await answered(scene, await Promise.all(idle.map((id) => helpdesk.send(id, 'customer', 'answer'))));
  const { messages, release } = await withModelCallsInFlight(scene, 'busy');
  const killedAt = Date.now();
  await cluster.parts['worker 1'].kill();
  release();
  messages.push(...(await Promise.all(idle.map((id) => helpdesk.send(id, 'customer', 'answer')))));
  await answered(scene, messages);
  const seconds = (Date.now() - killedAt) / 1000;
  await cluster.parts['worker 1'].start();
  return seconds;
}

/** Sends SIGTERM to a worker with model calls in flight. Gives its exit code, and how many calls were made again. */
export async function drainDrill(scene) {
  const { cluster, outside } = scene;
  const { messages, release } = await withModelCallsInFlight(scene, 'drain');
  const callsBefore = outside.model.requests.length;
  const exit = cluster.parts['worker 2'].kill('SIGTERM');
  await until(() =>
    fetch(`${cluster.parts['worker 2'].url}/healthz`).then(
      () => false,
      () => true,
    ),
  );
  release();
  await answered(scene, messages);
  const result = { exitCode: await exit, repeatedCalls: outside.model.requests.length - callsBefore };
  await cluster.parts['worker 2'].start();
  return result;
}

function ticketIds(name) {
  return Array.from({ length: TICKETS }, (_, index) => `${name}-${index}`);
}

async function withModelCallsInFlight({ helpdesk, outside }, name) {
  const { passed, open } = gate();
  const expected = outside.model.requests.length + TICKETS;
  outside.modelHeldBy = passed;
  const messages = await Promise.all(ticketIds(name).map((id) => helpdesk.send(id, 'customer', 'answer')));
  await until(() => outside.model.requests.length >= expected);
  return { messages, release: () => ((outside.modelHeldBy = null), open()) };
}

function answered({ outside }, messages) {
  return until(() =>
    messages.every(({ id }) => outside.actions.some(({ text }) => text?.split(' ').includes(id))),
  );
}
