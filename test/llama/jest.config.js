import { existsSync } from 'node:fs';
import base from '../../jest.config.js';

const FILES = { LLAMA_MODEL: 'model-path.test.js', LLAMA_DIRECT_MODEL: 'direct.test.js' };
const chosen = Object.keys(FILES).filter((name) => process.env[name]);

if (chosen.length === 0 || !chosen.every((name) => existsSync(process.env[name]))) {
  console.error(
    'Set LLAMA_MODEL, LLAMA_DIRECT_MODEL or both to a GGUF file, and put llama-server on the PATH. See docs/internals/testing.md.',
  );
  process.exit(1);
}

// One wait may span several model calls on one thread.
process.env.TEST_WAIT_MS ??= '900000';

export default {
  ...base.projects.find(({ displayName }) => displayName === 'integration'),
  displayName: 'llama',
  rootDir: '../..',
  testMatch: chosen.map((name) => `<rootDir>/test/llama/${FILES[name]}`),
  testTimeout: 1_200_000,
  maxWorkers: 1,
};
