export { erasure } from './erasure.ts';
export { poll } from './poll.ts';
