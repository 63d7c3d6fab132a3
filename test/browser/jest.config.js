import base from '../../jest.config.js';

export default {
  ...base.projects.find(({ displayName }) => displayName === 'integration'),
  displayName: 'browser',
  rootDir: '../..',
  testMatch: ['<rootDir>/test/browser/**/*.test.js'],
  testTimeout: 90_000,
};
