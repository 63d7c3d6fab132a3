import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

const WARM_UP_ROUNDS = 1;
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 11);
/** A customer does not write again in the instant of the reply, when its turn is still being wound up. */
const THINKING_MS = 100;

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
export const ms = (value) => `${value.toFixed(1)} ms`;
export const ratio = (a, b) => `${(a / b).toFixed(2)}×`;

/** The median and the range of the ratios within each round. */
export function ratios(these, those) {
  const all = these.map((value, round) => value / those[round]);
  return `${median(all).toFixed(2)}× (${Math.min(...all).toFixed(2)} to ${Math.max(...all).toFixed(2)})`;
}

export async function inTurn(count, work) {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await work(index));
  return results;
}

/** Gives each system's result in each round. They take turns, so that a slow minute hits them alike. */
export async function takeTurns(systems, measure) {
  const rounds = await inTurn(WARM_UP_ROUNDS + ROUNDS, () =>
    inTurn(systems.length, (index) => sleep(1000).then(() => measure(systems[index]))),
  );
  return systems.map((_, index) => rounds.slice(WARM_UP_ROUNDS).map((round) => round[index]));
}

/** The times of each message on one ticket, by default a new one. */
export const conversation = (send, count, id = randomUUID()) =>
  inTurn(count, () => sleep(THINKING_MS).then(() => send(id)));

/** The times of four conversations of six messages. */
export const latency = (send) => inTurn(4, () => conversation(send, 6));

export async function messagesASecond(send, tickets = 50, each = 6) {
  const startedAt = performance.now();
  await Promise.all(
    Array.from({ length: tickets }, (_, __, id = randomUUID()) => inTurn(each, () => send(id))),
  );
  return (tickets * each * 1000) / (performance.now() - startedAt);
}
