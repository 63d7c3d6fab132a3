import { existsSync } from 'node:fs';
import { join } from 'node:path';
import base from '../../jest.config.js';

const folder = process.env.RETAIL_DATA;
if (!folder || !['db.json', 'tasks.json'].every((name) => existsSync(join(folder, name)))) {
  console.error(
    "Set RETAIL_DATA to a folder with db.json and tasks.json of τ²-bench's retail domain. See docs/internals/retail.md.",
  );
  process.exit(1);
}

const integration = base.projects.find(({ displayName }) => displayName === 'integration');

export default {
  ...integration,
  displayName: 'retail',
  rootDir: '../..',
  testMatch: ['<rootDir>/test/retail/**/*.test.js'],
  testTimeout: 120_000,
  // The example imports as a user's project does.
  moduleNameMapper: {
    ...integration.moduleNameMapper,
    '^baton$': '<rootDir>/index.ts',
    '^(\\./(?:customer|database|payments|plans))\\.js$': '$1',
  },
};
