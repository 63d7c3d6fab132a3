import { CancellationScope } from '@temporalio/workflow';
import type { Arrival } from './contract.ts';

/** A run's activities, or its timers, kept in line with what the ticket wants. */
export class InFlight {
  readonly #scopes = new Map<string, CancellationScope>();
  readonly #inbox: Arrival[];

  constructor(inbox: Arrival[]) {
    this.#inbox = inbox;
  }

  get isEmpty(): boolean {
    return this.#scopes.size === 0;
  }

  /** Starts the work unless it is under way. What it gives joins the inbox. */
  ensure(id: string, work: () => Promise<Arrival | null>): void {
    if (this.#scopes.has(id)) return;
    const scope = new CancellationScope();
    this.#scopes.set(id, scope);
    void scope.run(work).then((arrival) => {
      this.#scopes.delete(id);
      if (arrival) this.#inbox.push(arrival);
    });
  }

  cancelAllBut(wanted: string[]): void {
    for (const [id, scope] of this.#scopes) {
      if (!wanted.includes(id)) scope.cancel();
    }
  }
}
