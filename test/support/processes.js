import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';

const MAIN = resolve('dist/client/cli/main.js');
const WAIT_LIMIT_MS = 45_000;

/** Starts the built `baton` command, with none of Baton's variables but those given. */
export function spawnCli(args, { env = {}, input = '' } = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(DATABASE_URL|TEMPORAL_|BATON_(URL|TASK_QUEUE|\w+_TOKEN))/.test(name),
  );
  const child = spawn(process.execPath, [MAIN, ...args], {
    env: { ...Object.fromEntries(inherited), ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.end(input);
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  return {
    ended,
    printed: (pattern) =>
      eventually(() => {
        const all = output.stdout + output.stderr;
        return pattern.exec(all) ?? Promise.reject(new Error(`${pattern} is not in:\n${all}`));
      }),
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}

export const runCli = (args, options) => spawnCli(args, options).ended;

/** Repeats `check` until it stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + WAIT_LIMIT_MS; ; await setTimeout(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The variables for an empty database and a task queue of their own on the test servers. */
export async function freshEnvironment() {
  const name = `baton_${randomBytes(6).toString('hex')}`;
  await administer(`create database ${name}`);
  const url = Object.assign(new URL(process.env.TEST_DATABASE_URL), { pathname: name });
  return {
    DATABASE_URL: url.href,
    TEMPORAL_ADDRESS: process.env.TEST_TEMPORAL_ADDRESS,
    BATON_TASK_QUEUE: name,
  };
}

export async function administer(statement) {
  const client = new pg.Client(process.env.TEST_DATABASE_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
