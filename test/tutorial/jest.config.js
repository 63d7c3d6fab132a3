import base from '../../jest.config.js';

export default {
  ...base.projects.find(({ displayName }) => displayName === 'unit'),
  displayName: 'tutorial',
  rootDir: '../..',
  testMatch: ['<rootDir>/test/tutorial/**/*.test.js'],
  testTimeout: 900_000,
};
