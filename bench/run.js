// npm run bench -- [MEASURE…]
import { cpus } from 'node:os';
import { MEASURES } from './measures.js';
import { startRig } from './rig.js';

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES);
if (!names.every((name) => name in MEASURES))
  throw new Error(`The measures are: ${Object.keys(MEASURES).join(', ')}`);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of names) {
  const rig = MEASURES[name].length > 0 ? await startRig() : null;
  try {
    console.log([name, ...(await MEASURES[name](rig))].join('\n  '));
  } finally {
    await rig?.stop();
  }
}
