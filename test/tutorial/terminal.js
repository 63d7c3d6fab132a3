import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectIn } from '../package/project.js';

/** A reader's shell. Its folder and its variables last from one block of commands to the next. */
export function terminalIn(folder, env) {
  const state = join(folder, 'shell-state');
  writeFileSync(state, '');
  const project = projectIn(folder);
  const bash = (...lines) => ['bash', '-aeo', 'pipefail', '-c', [`source "${state}"`, ...lines].join('\n')];
  // Read-only variables cannot be set again.
  const save = `{ export -p | grep -v '^declare -[a-z]*r'; printf 'cd %q\\n' "$PWD"; } > "${state}"`;
  return {
    run: (commands) => project.run(bash(commands, save), env),
    /** For commands whose last one runs until it is stopped. `stop` is Ctrl-C, which its whole job gets. */
    start(commands) {
      const lines = commands.trim().split('\n');
      const inJob = `set -m; ${lines.at(-1)} & trap 'kill -INT -- -$!; wait' TERM; wait $!`;
      return project.start(bash(...lines.slice(0, -1), save, inJob), env);
    },
    folder: async () => (await project.run(bash('pwd'), env)).trim(),
  };
}
