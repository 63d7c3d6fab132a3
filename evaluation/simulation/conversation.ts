import type { z } from 'zod';
import { repliesIn } from '../../domain/recording/effects.ts';
import { modelFailureIn } from '../../domain/recording/script.ts';
import type { TicketSummary } from '../../domain/views/summary.ts';
import type { DatedEntry } from '../../store/listings.ts';
import type { Mocks } from '../scenarios/mocks.ts';
import type { Player } from '../scenarios/player.ts';
import { stepSchema } from '../scenarios/schema.ts';
import type { Cast, Line } from './cast.ts';
import type { Goal } from './schema.ts';

const MAX_PAUSES_A_TURN = 20;

/** A simulated customer and a ticket, taking turns. What has happened stays readable after an error. */
export class Conversation {
  readonly lines: Line[] = [];
  readonly history: DatedEntry[] = [];
  readonly #player: Player;
  readonly #mocks: Mocks;
  readonly #goal: Goal;

  constructor(player: Player, mocks: Mocks, goal: Goal) {
    this.#player = player;
    this.#mocks = mocks;
    this.#goal = goal;
  }

  /** True if it came to an end within the goal's turns: the customer is done, or the team has the ticket. */
  async run(cast: Cast): Promise<boolean> {
    const goal = this.#goal;
    for (let turn = 0; ; turn++) {
      const { message, sendsPhoto, done } = await cast.nextMove(goal, this.lines);
      const photo = sendsPhoto ? goal.photo : undefined;
      const isSilent = message === '' && !photo;
      if (isSilent && (turn === 0 || !done))
        throw new Error("The customer's model failed: it wrote no message");
      if (isSilent || turn === goal.turns) return done;

      this.lines.push({ from: 'customer', text: message, ...(photo && { photo: true }) });
      const fields = turn === 0 && goal.ticket && { ticket: goal.ticket };
      const ticket = await this.#turn({ customer: message, ...(photo && { attachments: photo }), ...fields });
      // Models tend to say "done" together with their last message, before they have seen its answer.
      if (ticket.state === 'handed_off' || (done && turn > 0 && ticket.pause === null)) return true;
    }
  }

  /** Plays a message, and then the team and the clock until it is the customer's turn again. */
  async #turn(message: z.input<typeof stepSchema>): Promise<TicketSummary> {
    const by = this.#player.config.policy.approvers?.[0];
    let ticket = await this.#play(message);
    for (let count = 0; count < MAX_PAUSES_A_TURN; count++) {
      const { pause } = ticket;
      if (pause?.reason === 'approval') ticket = await this.#play({ [this.#goal.approvals]: true, by });
      else if (pause?.reason === 'delay')
        ticket = await this.#play({ pass: `${this.#player.ticket.msUntil(pause.until)}ms` });
      else return ticket;
    }
    throw new Error(`The ticket paused more than ${MAX_PAUSES_A_TURN} times in one turn.`);
  }

  async #play(step: z.input<typeof stepSchema>): Promise<TicketSummary> {
    const obstacles: unknown[] = [];
    await this.#player.play(stepSchema.parse(step)).catch((error: unknown) => obstacles.push(error));
    const { ticket, entries } = await this.#player.observe();
    this.history.push(...entries);
    for (const text of repliesIn(entries, [])) this.lines.push({ from: 'support', text });
    if (obstacles.length > 0) throw obstacles[0];
    // A missing mock or a failed model says nothing about the agent,
    // so the trial is an error and not a failure.
    const mishap = this.#mocks.unmocked[0]?.message ?? entries.map(modelFailureIn).find(Boolean);
    if (mishap) throw new Error(mishap);
    return ticket;
  }
}
