import { sql } from 'kysely';
import { embedBatch } from '../../agents/knowledge/vectors.ts';
import { embedderFor } from '../../agents/meaning.ts';
import type { LoadedConfig } from '../../config/load.ts';
import { allModels, isUsable } from '../../config/models.ts';
import type { Settings } from '../../config/settings.ts';
import { triggersOf } from '../../domain/model/config.ts';
import { messageOf } from '../../domain/model/errors.ts';
import { listen } from '../../plumbing/listen.ts';
import { LOOPBACK } from '../../plumbing/ports.ts';
import type { DatedEntry } from '../../store/listings.ts';
import { eventFor } from './events.ts';
import type { Observation } from './expectations.ts';
import type { Mocks } from './mocks.ts';
import type { Sandbox } from './sandbox.ts';
import type { Scenario, Step } from './schema.ts';
import { ScenarioTicket, type Supervision } from './ticket.ts';

const PATIENCE_MS = 120_000;

export interface PlayerSetup extends Pick<Scenario, 'chat' | 'now'>, Pick<Supervision, 'watch'> {
  ticketId: string;
  mocks: Mocks;
  loadConfig(mocksUrl: string): Promise<LoadedConfig>;
}

/** Plays steps on one ticket in the sandbox: a scenario's, a replay's or a simulated customer's. */
export interface Player {
  config: Settings;
  ticket: ScenarioTicket;
  /**
   * Resolves when the ticket has no work left. False if the step's `meanwhile` events came too late, because
   * there was no call or burst window for them to arrive during.
   */
  play(step: Step): Promise<boolean>;
  /** The ticket now, and what its history has gained since the last look. */
  observe(): Promise<Observation & { entries: DatedEntry[] }>;
}

/** Empties the sandbox, applies the configuration, and gives `use` a player for a new ticket. */
export async function withPlayer<Result>(
  sandbox: Sandbox,
  setup: PlayerSetup,
  use: (player: Player) => Promise<Result>,
): Promise<Result> {
  const { ticketId, now, chat, watch } = setup;
  const mocks = (sandbox.mocks = setup.mocks);
  const server = await listen({ host: LOOPBACK, port: 0 }, (request) => mocks.respond(request));
  let running: ScenarioTicket | undefined;
  try {
    const config = await configure(sandbox, await setup.loadConfig(server.url));
    // Wait longer than the models' time-outs, so that a hanging model is reported as such.
    const models = chat === 'live' ? allModels(config.models).filter(isUsable) : [];
    const patienceMs = models.reduce((sum, { timeout }) => sum + timeout, PATIENCE_MS);
    const startsAt = now ? Date.parse(now) : Date.now();
    const ticket = (running = new ScenarioTicket(sandbox, ticketId, startsAt, { patienceMs, watch }));
    let seen = 0;
    return await use({
      config,
      ticket,
      play(step) {
        mocks.begin(step, config);
        return playStep(ticket, step, mocks);
      },
      async observe() {
        const entries = (await ticket.history()).slice(seen);
        seen += entries.length;
        return { ...(await ticket.view()), entries };
      },
    });
  } finally {
    // A run that is stopped has closed Temporal's connection already.
    await Promise.resolve(running?.end()).finally(() => {
      mocks.release();
      return server.stop();
    });
  }
}

async function configure(sandbox: Sandbox, { document }: LoadedConfig): Promise<Settings> {
  const { db, configs } = sandbox.store;
  // Reply limits, budgets, their alerts and which agent is newest would otherwise carry over.
  for (const table of ['tickets', 'token_usage', 'outages', 'configs'])
    await sql`delete from ${sql.table(table)}`.execute(db);
  await sandbox.baton.apply(document);
  const config = await configs.latest();
  const problem =
    triggersOf(config).length > 0 && (await embedderFor(sandbox.baton.embedders, config)?.ready());
  if (problem) sandbox.warn(`Only the chat model, or a step's "means", can match by meaning. ${problem}`);
  await embedKnowledge(sandbox, config);
  return config;
}

/** A worker embeds in the background, which would make what a search finds depend on timing. */
async function embedKnowledge(sandbox: Sandbox, config: Settings): Promise<void> {
  try {
    while (await embedBatch(sandbox.baton, config));
  } catch (error) {
    sandbox.warn(`The knowledge is searched by words alone. ${messageOf(error)}`);
  }
}

async function playStep(ticket: ScenarioTicket, step: Step, mocks: Mocks): Promise<boolean> {
  const before = await ticket.view();
  const events = [...(step.pass === undefined ? [step] : []), ...step.together];
  if (step.pass !== undefined) ticket.pass(step.pass);
  if (events.length > 0) await ticket.send(...events.map((event) => eventFor(event, before)));
  const wasInTime = step.meanwhile.length === 0 || (await runUntilHeld(ticket, mocks));
  try {
    for (const event of step.meanwhile) await ticket.send(eventFor(event, await ticket.view()));
  } finally {
    mocks.release();
  }
  await ticket.settle();
  return wasInTime;
}

/** Runs the ticket until it waits in its burst window or on a held call. False if it does neither. */
async function runUntilHeld(ticket: ScenarioTicket, mocks: Mocks): Promise<boolean> {
  const isHeldUp = (): boolean => mocks.isHoldingACall;
  await ticket.waitUntilWorkEnds(isHeldUp);
  if ((await ticket.deadline())?.for === 'more messages') return true;
  await ticket.settle(isHeldUp);
  return isHeldUp();
}
