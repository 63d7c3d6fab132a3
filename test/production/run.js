// npm run test:production -- [erasure] [upgrade] [chaos] [--tickets N] [--at-once N] [--erasures N] [--shards N] [--seed N]
import { parseArgs } from 'node:util';
import { inScene } from '../chaos/scene.js';
import { survivesChaos } from '../chaos/storm.js';
import { erasesAtOnce } from './erasure.js';
import { productionShape } from './shape.js';
import { upgradesUnderLoad } from './upgrade.js';

const PARTS = {
  // Erasures get in each other's way on a shard, so this takes the server's default and not Compose's 128.
  erasure: ({ seed = 1, erasures = 50, shards = 4 }) => erasesAtOnce({ seed, erasures, shards }),
  upgrade: ({ seed = 1, tickets = 200, 'at-once': atOnce = 10 }) =>
    upgradesUnderLoad({ seed, tickets, atOnce }),
  chaos: ({ seed = 1, tickets = 2000, 'at-once': atOnce = 100 }) =>
    inScene({ seed, shapeIn: productionShape }, (scene) => survivesChaos(scene, { tickets, atOnce })),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(
    ['tickets', 'at-once', 'erasures', 'shards', 'seed'].map((name) => [name, { type: 'string' }]),
  ),
});
const sizes = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
const names = positionals.length > 0 ? positionals : Object.keys(PARTS);
if (!names.every((name) => name in PARTS) || !Object.values(sizes).every((n) => Number.isInteger(n) && n > 0))
  throw new Error(
    `The parts are ${Object.keys(PARTS).join(', ')}, and each option is a whole number above 0.`,
  );

// By default a signal ends Node without running its exit handlers, which stop what was started.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1));

let hasFailed = false;
for (const name of names) {
  console.log(`\n== ${name}`);
  const passed = await PARTS[name](sizes);
  console.log(`== ${name} ${passed ? 'passed' : 'FAILED'}`);
  hasFailed ||= !passed;
}
process.exit(hasFailed ? 1 : 0);
