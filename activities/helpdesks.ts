import { Context } from '@temporalio/activity';
import type { TaskContext } from '../agents/context.ts';
import { alertText } from '../domain/wording/reasons.ts';
import { causeOfError, RemoteError } from '../plumbing/http.ts';
import { ALERT_AFTER_MS, Waiting } from './waiting.ts';

/**
 * The shares of a worker's slots that one helpdesk may hold. Tasks that have failed before have a small one of
 * their own, so that they keep no other ticket's reply waiting.
 */
const SHARES = { answering: 0.5, silent: 0.2, failedBefore: 0.04 };
/** A helpdesk counts as answering for this long after a task has got through. */
const ANSWERING_MS = 1000;
/** With these a helpdesk says that it is busy, which is no outage unless it lasts. */
const BUSY_STATUSES = [409, 429];
const ALERT_AFTER_BUSY_MS = 10 * 60_000;

interface Load {
  inFlight: { fresh: number; failedBefore: number };
  answeredAt: number;
  /** When the first try began that has failed since then. */
  failingSince: number | null;
}

/** Keeps a helpdesk that hangs from taking a worker's slots, and tells the team when it is down. */
export class Helpdesks {
  readonly #loads = new Map<string, Load>();
  readonly #slots: number;

  constructor(slots: number) {
    this.#slots = slots;
  }

  /** A task that finds no room waits in Temporal, where it holds no slot. */
  async use<Result>(context: TaskContext, work: () => Promise<Result>): Promise<Result> {
    const { ticket, config, outages } = context;
    const service = `The helpdesk ${ticket.connector?.id}`;
    const load = this.#loads.get(service) ?? {
      inFlight: { fresh: 0, failedBefore: 0 },
      answeredAt: 0,
      failingSince: null,
    };
    this.#loads.set(service, load);
    const startedAt = Date.now();
    // The heartbeats count the tries that got to the work.
    const lane = Number(Context.current().info.heartbeatDetails ?? 0) > 0 ? 'failedBefore' : 'fresh';
    const freshShare = startedAt - load.answeredAt < ANSWERING_MS ? SHARES.answering : SHARES.silent;
    if (load.inFlight[lane] >= this.#slots * (lane === 'fresh' ? freshShare : SHARES.failedBefore))
      throw new Waiting(`${service} is busy with other tickets, or not answering`, undefined);

    load.inFlight[lane]++;
    try {
      const result = await work();
      [load.answeredAt, load.failingSince] = [Date.now(), null];
      // While only some tickets fail, the others' success must not make each failure a new outage.
      if (lane === 'failedBefore') await outages.end(service);
      return result;
    } catch (error) {
      if (!(error instanceof RemoteError) || error.lasting) throw error;
      load.failingSince ??= startedAt;
      const patienceMs = BUSY_STATUSES.includes(error.status ?? 0) ? ALERT_AFTER_BUSY_MS : ALERT_AFTER_MS;
      if (Date.now() - load.failingSince >= patienceMs) {
        const what = alertText(`${service} is not answering`, causeOfError(error, config.secrets));
        await outages.report(context, service, `${what} Replies wait for it for an hour.`);
      }
      throw error;
    } finally {
      load.inFlight[lane]--;
    }
  }
}
