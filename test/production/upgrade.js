import { inScene } from '../chaos/scene.js';
import { scriptFor } from '../chaos/traffic.js';
import { judge } from '../chaos/verdict.js';
import { until } from '../support/until.js';
import { installImageOfCommit } from './image.js';
import { productionShape } from './shape.js';

/** 0.1.0 */
const OLD_COMMIT = 'aaeb594';
/** Old workers post to this path of the helpdesk, so that their replies can be told apart. */
const OLD_PATH = '/old';
const STAGE_LIMIT_MS = 10 * 60_000;
const WORKERS = ['worker 1', 'worker 2', 'worker 3'];
const GATEWAYS = ['gateway 1', 'gateway 2'];

/**
 * Upgrades from 0.1.0 as the changelog says, under traffic that never pauses. Half of the tickets begin on
 * each release. The stand-ins do not fail, so nothing excuses a handoff.
 */
export async function upgradesUnderLoad({ seed, tickets, atOnce }) {
  const old = await installImageOfCommit(OLD_COMMIT);
  let newRelease;
  async function shapeIn(dataDir) {
    const shape = await productionShape(dataDir);
    newRelease = shape.release;
    // 0.1.0 always prepares its statements, so it cannot go through the pooler.
    const env = { ...old.env, TEMPORAL_ADDRESS: shape.temporalAddress, DATABASE_URL: shape.databaseUrl };
    return { ...shape, release: { command: old.command, env: { ...env, DESK_PATH: OLD_PATH } } };
  }
  const adapt = ({ connectors: desk, ...config }) => ({
    ...config,
    connectors: { ...desk, url: `${desk.url}\${DESK_PATH:-/new}` },
    policy: {},
  });

  return inScene({ seed, shapeIn, adapt }, async (scene) => {
    const { cluster, helpdesk, outside } = scene;
    const random = scene.seeded(1);
    const startedAt = Date.now();
    const exitCodes = {};
    let begun = 0;
    let isUpgrading = true;
    outside.isFaulty = false;

    async function stage(name) {
      const [repliesBefore, goal] = [outside.actions.length, begun + tickets / 2];
      await until(() => begun >= goal && outside.actions.length > repliesBefore, STAGE_LIMIT_MS);
      console.log(`${name}: ${outside.actions.length - repliesBefore} deliveries`);
    }

    async function stop(name) {
      exitCodes[name] = await cluster.parts[name].kill('SIGTERM');
    }

    async function start(name) {
      await cluster.parts[name].start();
      await cluster.parts[name].ready();
    }

    async function upgrade() {
      await stage('On 0.1.0');
      await Promise.all(WORKERS.map(stop));
      cluster.release = newRelease;
      await cluster.run('migrate');
      // An old gateway cannot read a ticket that a new worker has stored.
      for (const name of GATEWAYS) await stop(name).then(() => start(name));
      await Promise.all(WORKERS.map(start));
      await stage(`Upgraded (exit codes ${Object.values(exitCodes).join(', ')})`);
    }

    // The exchanges about consent test what 0.1.0 did not promise.
    const next = () => isUpgrading && [`T-${begun++}`, scriptFor(random, 0)];
    await Promise.all([helpdesk.playAll(next, atOnce), upgrade().finally(() => (isUpgrading = false))]);
    const { overHuman, ...found } = await judge(scene, startedAt);
    // 0.1.0 makes its first try at a reply without the last check.
    found.overHuman = overHuman.filter(({ path }) => path !== OLD_PATH);
    const byOld = outside.actions.filter(({ path }) => path === OLD_PATH).length;
    console.log(
      `Old workers made ${byOld} of ${outside.actions.length} deliveries, and ${overHuman.length - found.overHuman.length} of those over a human`,
    );
    const leftCleanly = Object.values(exitCodes).every((code) => code === 0);
    const handedOff = outside.actions.some(({ type }) => type === 'handoff');
    return Object.values(found).flat().length === 0 && leftCleanly && !handedOff;
  });
}
