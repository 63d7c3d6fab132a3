import config from '../../jest.config.js';

const integration = config.projects.find(({ displayName }) => displayName === 'integration');

export default {
  ...integration,
  rootDir: '../..',
  testTimeout: 120_000,
  testMatch: ['<rootDir>/test/upgrade/record.js'],
};
