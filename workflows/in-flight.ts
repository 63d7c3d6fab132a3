import { CancellationScope } from '@temporalio/workflow';
import type { Arrival } from './contract.ts';

/** A run's activities, or its timers, kept in line with what the ticket wants. */
export class InFlight {
  readonly #lanes = new Map<string, { id: string; scope: CancellationScope }>();
  readonly #inbox: Arrival[];

  constructor(inbox: Arrival[]) {
    this.#inbox = inbox;
  }

  get isEmpty(): boolean {
    return this.#lanes.size === 0;
  }

  /** Starts the work unless its lane is taken, by itself or by other work. What it gives joins the inbox. */
  ensure(id: string, work: () => Promise<Arrival | null>, lane = id): void {
    if (this.#lanes.has(lane)) return;
    const scope = new CancellationScope();
    this.#lanes.set(lane, { id, scope });
    void scope.run(work).then((arrival) => {
      this.#lanes.delete(lane);
      if (arrival) this.#inbox.push(arrival);
    });
  }

  cancelAllBut(wanted: string[]): void {
    for (const { id, scope } of this.#lanes.values()) {
      if (!wanted.includes(id)) scope.cancel();
    }
  }
}
