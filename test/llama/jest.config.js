import { existsSync } from 'node:fs';
import base from '../../jest.config.js';

if (!existsSync(process.env.LLAMA_MODEL ?? '')) {
  console.error(
    'Set LLAMA_MODEL to the GGUF file of a small instruct model, and put llama-server on the PATH. See docs/testing.md.',
  );
  process.exit(1);
}

// One wait may span several model calls on one thread.
process.env.TEST_WAIT_MS ??= '240000';

export default {
  ...base.projects.find(({ displayName }) => displayName === 'integration'),
  displayName: 'llama',
  rootDir: '../..',
  testMatch: ['<rootDir>/test/llama/**/*.test.js'],
  testTimeout: 300_000,
};
