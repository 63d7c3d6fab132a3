import { createHash } from 'node:crypto';
import { messageOf } from '../../domain/model/errors.ts';
import { NO_USAGE, sumOf, type Usage, usageOf } from '../../domain/model/usage.ts';
import type { DatedEntry } from '../../store/listings.ts';
import { type Budget, OverBudget } from '../scenarios/budget.ts';
import { Mocks } from '../scenarios/mocks.ts';
import { type PlayerSetup, withPlayer } from '../scenarios/player.ts';
import type { Sandbox } from '../scenarios/sandbox.ts';
import { Cast, type Line, type Verdict } from './cast.ts';
import { Conversation } from './conversation.ts';
import { type Write, writesIn, wrongHandoffs, wrongWrites } from './grading.ts';
import type { Simulation } from './load.ts';
import type { Goal } from './schema.ts';

export interface Trial {
  goal: string;
  trial: number;
  /** Only `passed` and `failed` are verdicts. `stopped` means that a limit came first. */
  result: 'passed' | 'failed' | 'error' | 'stopped';
  reasons: string[];
  /** Of the agents, the customer and the judge together. */
  usage: Usage;
  /** Null if it never began. */
  transcript: { conversation: Line[]; writes: Write[]; verdicts: Verdict[]; history: DatedEntry[] } | null;
}

type Ending = Pick<Trial, 'result' | 'reasons'>;

export async function runTrial(
  sandbox: Sandbox,
  simulation: Simulation,
  budget: Budget,
  { goal, trial }: { goal: Goal; trial: number },
): Promise<Trial> {
  const name = { goal: goal.name, trial };
  const { whyStopped } = budget;
  if (whyStopped)
    return { ...name, result: 'stopped', reasons: [whyStopped], usage: NO_USAGE, transcript: null };

  const { tools, now } = goal;
  const mocks = new Mocks(tools);
  let cast: Cast | undefined;
  const setup: PlayerSetup = {
    ticketId: `goal-${createHash('sha256').update(goal.name).digest('hex').slice(0, 8)}-${trial}`,
    chat: 'live',
    now,
    mocks,
    loadConfig: (url) => simulation.load({ chat: 'live', tools }, url),
    watch: (ticket) => budget.require(sumOf([usageOf(ticket.spent), cast?.usage])),
  };
  return withPlayer(sandbox, setup, async (player) => {
    const actors = (cast = new Cast(player.config, simulation.cast));
    const conversation = new Conversation(player, mocks, goal);
    const { lines, history } = conversation;
    const verdicts: Verdict[] = [];
    const used = async (): Promise<Usage> => sumOf([(await player.ticket.view()).ticket.usage, actors.usage]);

    /** Gives the reasons why the trial failed, or none if it passed. */
    async function playAndGrade(): Promise<string[]> {
      const hasEnded = await conversation.run(actors);
      const writes = writesIn(history, player.config);
      const mistakes = [
        ...(hasEnded ? [] : [`The customer was not done within the limit of ${goal.turns} turn(s).`]),
        ...wrongWrites(goal.expect.writes, writes),
        ...wrongHandoffs(goal.expect, history),
      ];
      // The trial has failed already, so the judge is not paid for.
      if (mistakes.length > 0) return mistakes;
      for (const requirement of goal.expect.judge) {
        budget.require(await used());
        const verdict = await actors.judge(requirement, lines, writes);
        verdicts.push(verdict);
        if (!verdict.passes) return [`Not met: ${requirement} ${verdict.reason}`.trim()];
      }
      return [];
    }

    const ending = await playAndGrade().then<Ending, Ending>(
      (reasons) => ({ result: reasons.length === 0 ? 'passed' : 'failed', reasons }),
      (error: unknown) => ({
        result: error instanceof OverBudget ? 'stopped' : 'error',
        reasons: [messageOf(error)],
      }),
    );
    const usage = await used();
    budget.charge(usage, { isError: ending.result === 'error' });
    const transcript = { conversation: lines, writes: writesIn(history, player.config), verdicts, history };
    return { ...name, ...ending, usage, transcript };
  });
}
