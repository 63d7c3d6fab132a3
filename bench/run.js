// npm run bench -- [MEASURE…]
import { cpus } from 'node:os';
import { MEASURES } from './measures.js';
import { withRig } from './rig.js';

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES);
if (!names.every((name) => name in MEASURES))
  throw new Error(`The measures are: ${Object.keys(MEASURES).join(', ')}`);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of names) {
  const measure = MEASURES[name];
  console.log([name, ...(await (measure.length > 0 ? withRig(measure) : measure()))].join('\n  '));
}
