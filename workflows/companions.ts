export { erasure } from './erasure.ts';
export { expiry } from './expiry.ts';
export { poll } from './poll.ts';
