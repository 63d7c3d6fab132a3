import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { freePort } from '../../plumbing/ports.ts';
import { until } from '../support/until.js';

export const CONTEXT_TOKENS = 2048;
const MAX_ANSWER_TOKENS = 200;

// One wait may span several model calls on one thread.
process.env.TEST_WAIT_MS ??= '900000';

export function modelNamedBy(variable) {
  if (existsSync(process.env[variable] ?? '')) return process.env[variable];
  throw new Error(`Set ${variable} to a GGUF file. See docs/internals/testing.md.`);
}

/** A real llama-server on loopback, with one thread and no randomness. `more` holds further flags. */
export async function startLlamaServer(model, more) {
  const port = await freePort();
  const flags = {
    model,
    host: '127.0.0.1',
    port,
    threads: 1,
    parallel: 1,
    temp: 0,
    'ctx-size': CONTEXT_TOKENS,
    'n-predict': MAX_ANSWER_TOKENS,
    ...more,
  };
  const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const child = spawn('llama-server', ['--jinja', ...args], {
    // conda-forge's build reads a prompt with MKL, which has threads of its own.
    env: { ...process.env, MKL_NUM_THREADS: '1' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  await once(child, 'spawn').catch((cause) => {
    throw new Error('Put llama-server on the PATH. See docs/internals/testing.md.', { cause });
  });
  const closed = once(child, 'close');
  const url = `http://127.0.0.1:${port}`;

  await until(async () => child.exitCode !== null || (await fetch(`${url}/health`)).ok);
  if (child.exitCode !== null) throw new Error(`llama-server stopped:\n${log.slice(-2000)}`);

  return {
    baseUrl: `${url}/v1`,
    /** The errors that it has answered with since the last call. Only its log tells, where no relay listens. */
    takeRefusals() {
      const refusals = log.match(/(?:got exception|send_error):.*/g) ?? [];
      log = '';
      return refusals;
    },
    async complete(request) {
      const response = await fetch(`${url}/v1/chat/completions`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(request),
      });
      return { status: response.status, body: await response.json() };
    },
    async stop() {
      child.kill();
      await closed;
    },
  };
}
