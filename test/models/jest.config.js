export default {
  rootDir: '../..',
  testMatch: ['<rootDir>/test/models/**/*.test.js'],
  transform: { '\\.[jt]s$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  testTimeout: 600_000,
};
