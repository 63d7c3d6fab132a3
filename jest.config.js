import { fileURLToPath } from 'node:url';

const shared = {
  transform: { '\\.[jt]s$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  // Jest runs CommonJS, and this package ships only ES modules.
  transformIgnorePatterns: ['node_modules/(?!(eld)/)', '<rootDir>/dist/'],
  moduleNameMapper: { '^eld/extrasmall$': fileURLToPath(import.meta.resolve('eld/extrasmall')) },
};

export default {
  testTimeout: 60_000,
  projects: [
    { ...shared, displayName: 'unit', testMatch: ['<rootDir>/test/unit/**/*.test.js'] },
    {
      ...shared,
      displayName: 'integration',
      testMatch: ['<rootDir>/test/integration/**/*.test.js'],
      globalSetup: '<rootDir>/test/support/start-servers.js',
      globalTeardown: '<rootDir>/test/support/stop-servers.js',
    },
  ],
};
