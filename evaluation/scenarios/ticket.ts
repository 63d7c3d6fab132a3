import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, WorkflowNotFoundError } from '@temporalio/client';
import type { WireEvent } from '../../client/events.ts';
import { hasWork } from '../../domain/model/tasks.ts';
import { newTicket, type Ticket } from '../../domain/model/ticket.ts';
import { type Deadline, nextDeadline } from '../../domain/rules/deadlines.ts';
import { intentViews } from '../../domain/views/intents.ts';
import { summarize } from '../../domain/views/summary.ts';
import { type DatedEntry, listHistory } from '../../store/listings.ts';
import { type LoadedTicket, loadTicket, type Store } from '../../store/tickets.ts';
import { eventSignal, TICKET_WORKFLOW, WORKFLOW_ID_PREFIX } from '../../workflows/contract.ts';
import { clockSignal } from '../../workflows/scenario.ts';
import type { Observation } from './expectations.ts';

const POLL_INTERVAL_MS = 15;
const MAX_DEADLINES_A_STEP = 100;
const MAX_HISTORY_ENTRIES = 100_000;

export interface Servers {
  store: Store;
  temporal: Client;
  taskQueue: string;
}

export interface Supervision {
  /** How long the ticket may be at work without a change. */
  patienceMs: number;
  /** Called each time the ticket is polled during a wait. It may throw to end the wait. */
  watch?: ((ticket: Ticket) => void) | undefined;
}

/** Drives one real ticket workflow, and moves its clock. */
export class ScenarioTicket {
  readonly #servers: Servers;
  readonly #id: string;
  readonly #supervision: Supervision;
  #aheadMs: number;
  #wantedAheadMs: number;
  #lastEventId: string | undefined;

  constructor(servers: Servers, id: string, startsAt: number, supervision: Supervision) {
    this.#supervision = supervision;
    this.#servers = servers;
    this.#id = id;
    this.#aheadMs = this.#wantedAheadMs = startsAt - Date.now();
  }

  /** Sends the events back to back, and resolves once the ticket has taken in the last. */
  async send(...events: WireEvent[]): Promise<void> {
    this.#lastEventId = events.at(-1)?.id;
    for (const event of events) await this.#signal(eventSignal.name, event);
    await this.#until(({ isRepeat }) => isRepeat);
  }

  /** Waits until no work is left, or until `isHeldUp`. */
  async waitUntilWorkEnds(isHeldUp: () => boolean): Promise<void> {
    if (await this.#load()) await this.#until(({ ticket }) => isHeldUp() || !hasWork(ticket));
  }

  async deadline(): Promise<Deadline | null> {
    const loaded = await this.#load();
    return loaded && nextDeadline(loaded.world, loaded.ticket);
  }

  /** By this ticket's clock. */
  msUntil(time: string): number {
    return Math.max(0, Date.parse(time) - Date.now() - this.#aheadMs);
  }

  /** Puts the time ahead. The ticket notices in `settle`. */
  pass(ms: number): void {
    this.#wantedAheadMs = this.#aheadMs + ms;
  }

  /**
   * Lets the ticket finish its work, a burst window, and the time that has passed. It stops at each
   * deadline on the way, so that what follows from one starts at its proper time.
   */
  async settle(isHeldUp = (): boolean => false): Promise<void> {
    for (let count = 0; count < MAX_DEADLINES_A_STEP; count++) {
      await this.waitUntilWorkEnds(isHeldUp);
      if (isHeldUp()) return;
      const deadline = await this.deadline();
      const isDue =
        deadline && (deadline.at <= Date.now() + this.#wantedAheadMs || deadline.for === 'more messages');
      if (!isDue) return this.#setClock(this.#wantedAheadMs);
      await this.#setClock(deadline.at - Date.now());
      await this.#until(({ world, ticket }) => nextDeadline(world, ticket)?.at !== deadline.at);
    }
    throw new Error(`More than ${MAX_DEADLINES_A_STEP} deadlines passed in one step.`);
  }

  async view(): Promise<Omit<Observation, 'entries'>> {
    const loaded = await this.#load();
    if (!loaded) return { ticket: summarize(newTicket(this.#id, '')), intents: [] };
    return { ticket: summarize(loaded.ticket), intents: intentViews(loaded.world.config, loaded.ticket) };
  }

  async history(): Promise<DatedEntry[]> {
    return (await listHistory(this.#servers.store.db, this.#id, MAX_HISTORY_ENTRIES)).items;
  }

  async end(): Promise<void> {
    const workflow = this.#servers.temporal.workflow.getHandle(WORKFLOW_ID_PREFIX + this.#id);
    await workflow.terminate().catch((error: unknown) => {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    });
  }

  async #setClock(aheadMs: number): Promise<void> {
    if (aheadMs <= this.#aheadMs) return;
    this.#aheadMs = aheadMs;
    this.#wantedAheadMs = Math.max(this.#wantedAheadMs, aheadMs);
    await this.#signal(clockSignal.name, this.#aheadMs);
  }

  /** A ticket with nothing pending has completed, so a new run is told the time too. */
  async #signal(signal: string, payload: unknown): Promise<void> {
    const { temporal, taskQueue } = this.#servers;
    await temporal.workflow.signalWithStart(TICKET_WORKFLOW, {
      workflowId: WORKFLOW_ID_PREFIX + this.#id,
      taskQueue,
      args: [{ inbox: [], aheadMs: this.#aheadMs }],
      signal,
      signalArgs: [payload],
    });
  }

  #load(): Promise<LoadedTicket | null> {
    return loadTicket(this.#servers.store, this.#id, { eventId: this.#lastEventId });
  }

  async #until(holds: (loaded: LoadedTicket) => boolean): Promise<void> {
    const { patienceMs, watch } = this.#supervision;
    let revision: number | undefined;
    for (let limit = Date.now() + patienceMs; Date.now() < limit; await sleep(POLL_INTERVAL_MS)) {
      const loaded = await this.#load();
      if (!loaded) continue;
      watch?.(loaded.ticket);
      if (holds(loaded)) return;
      // Any progress extends the wait. A turn has a step limit, so this cannot go on for ever.
      if (loaded.revision !== revision) limit = Date.now() + patienceMs;
      revision = loaded.revision;
    }
    throw new Error(`The ticket was still at work after ${patienceMs / 1000} seconds without a change.`);
  }
}
