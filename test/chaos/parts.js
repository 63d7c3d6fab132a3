import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { freePort, retryingTakenPorts } from '../../dist/plumbing/ports.js';
import { until } from '../support/until.js';

// A part is a process that can be killed, frozen and started again on the same port.

const START_LIMIT_MS = 180_000;
const givenPorts = new Set();

// Each part has an exit handler.
process.setMaxListeners(50);

/**
 * A port below those of outgoing connections, so that none takes it while its owner is down. Temporal also
 * needs that: it stores its ports as 16-bit signed numbers.
 */
export function lastingPort() {
  return retryingTakenPorts(async () => {
    const port = randomInt(10_000, 32_768);
    if (givenPorts.has(port)) throw new Error('EADDRINUSE');
    givenPorts.add(port);
    return freePort(port);
  });
}

/** `start(port)` gives a service as `startService` does. One that ends by itself is started again on request. */
export async function serverPart(start) {
  const port = await lastingPort();
  let isUp = false;
  const part = {
    async start() {
      if (isUp) return;
      part.service = await start(port);
      isUp = true;
      void part.service.failed.then(() => (isUp = false));
    },
    async kill() {
      if (isUp) process.kill(part.service.pid, 'SIGKILL');
      await part.service.failed;
    },
    /** Postgres answers from a process for each connection. */
    signal(name) {
      if (!isUp) return;
      const { pid } = part.service;
      process.kill(pid, name);
      const children = spawnSync('pgrep', ['-P', String(pid)])
        .stdout.toString()
        .match(/\d+/g);
      if (children) spawnSync('kill', ['-s', name.slice(3), ...children]);
    },
    stop: () => part.service.stop(),
  };
  await part.start();
  return part;
}

/** A gateway or a worker, not yet started. `spawnOn(port)` gives its process. */
export async function batonPart(spawnOn) {
  const port = await lastingPort();
  let child;
  const isUp = () => child?.exitCode === null && child.signalCode === null;
  process.once('exit', () => child?.kill('SIGKILL'));
  const part = {
    url: `http://127.0.0.1:${port}`,
    /** How often it ended with nobody asking. */
    crashes: 0,
    async start() {
      await until(async () => {
        if (!isUp()) {
          if (child && !child.killed) part.crashes++;
          child = spawnOn(port);
        }
        return (await fetch(`${part.url}/healthz`)).ok;
      }, START_LIMIT_MS);
    },
    ready: () => until(async () => (await fetch(`${part.url}/readyz`)).ok, START_LIMIT_MS),
    /** Gives the exit code. */
    async kill(signal = 'SIGKILL') {
      if (!isUp()) return null;
      child.kill(signal);
      return (await once(child, 'exit'))[0];
    },
    signal(name) {
      if (isUp()) process.kill(child.pid, name);
    },
    stop: () => part.kill(),
  };
  return part;
}

/** Stops them last first. */
export async function stopAll(parts) {
  for (const part of Object.values(parts).toReversed()) await part.stop();
}
