import { randomUUID } from 'node:crypto';
import { postAlert } from '../connectors/alerts.ts';
import type { Ticket } from '../domain/model/ticket.ts';
import type { Database } from '../store/database.ts';
import { claimAlert, releaseAlert } from '../store/outages.ts';
import type { SettingsWorld } from '../store/tickets.ts';

/** A service that fails again after this long has a new outage, even if nobody saw it answer. */
const QUIET_MS = 10 * 60_000;

/** Tells the team of an outage once, however many tickets and workers meet it. */
export class Outages {
  readonly #db: Database;
  /** So that only the first answer after an outage costs a query. */
  readonly #down = new Set<string>();

  constructor(db: Database) {
    this.#db = db;
  }

  /** Says whether the team has been told, now or before. */
  async report(
    { world, ticket }: { world: Pick<SettingsWorld, 'config'>; ticket?: Ticket },
    service: string,
    cause: string,
    quietMs = QUIET_MS,
  ): Promise<boolean> {
    if (ticket?.dry) return false;
    const { alerts, alertChannels } = world.config;
    const id = randomUUID();
    this.#down.add(service);
    if (!(await claimAlert(this.#db, { key: service, quietMs }, id))) return true;
    const posts = await Promise.allSettled(
      alertChannels.map((channel) => postAlert(alerts, null, { id, channel, cause })),
    );
    if (posts.length === 0 || posts.some(({ status }) => status === 'fulfilled')) return true;
    await releaseAlert(this.#db, service);
    return false;
  }

  /** It never rejects, since an answer that has been paid for must not be lost. */
  async end(service: string): Promise<void> {
    if (this.#down.delete(service))
      await releaseAlert(this.#db, service).catch(() => this.#down.add(service));
  }
}
