import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { until } from '../support/until.js';

/** A user's folder, and the commands that they run in it. */
export function projectIn(folder) {
  function start([command, ...args], env = {}) {
    // What `npm run` tells its children would point npm back at this repository.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(npm_|BATON_PLUGINS|NODE_ENV)/.test(name),
    );
    const child = spawn(command, args, { cwd: folder, env: { ...Object.fromEntries(inherited), ...env } });
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text) => (output += text));
    const ended = once(child, 'close').then(([code]) => ({ code, output }));
    return {
      ended,
      printed: (pattern, timeoutMs) =>
        until(
          () => pattern.exec(output) ?? Promise.reject(new Error(`${pattern} is not in:\n${output}`)),
          timeoutMs,
        ),
      stop() {
        child.kill();
        return ended;
      },
    };
  }

  return {
    at: (...path) => join(folder, ...path),
    start,
    /** Gives what it printed, or rejects with that. */
    async run(command, env) {
      const { code, output } = await start(command, env).ended;
      if (code !== 0) throw new Error(`${command.join(' ')} ended with ${code}:\n${output}`);
      return output;
    },
    async write(files, under = '.') {
      for (const [name, content] of Object.entries(files)) {
        const file = join(folder, under, name);
        await mkdir(dirname(file), { recursive: true });
        await writeFile(file, content);
      }
    },
  };
}
