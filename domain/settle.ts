import { runAutomations } from './automations.ts';
import { continueAfterExecution } from './intents/after-execution.ts';
import { beginAnalysis } from './intents/analysis.ts';
import { runDrafts } from './intents/drafts.ts';
import {
  dropExcessIntents,
  stopDiscontinuedSpecialists,
  terminateFinishedIntents,
} from './intents/upkeep.ts';
import { stopDisallowedOwner } from './ownership/blockers.ts';
import { dispatchWaiting, dropStaleInterruption } from './ownership/dispatch.ts';
import { endTurn } from './ownership/endings.ts';
import { openPause } from './ownership/pauses.ts';
import type { OwnerTurn } from './runner/run.ts';
import { proceed } from './runner/runner.ts';
import type { Transition } from './world.ts';

/** One input moves the baton a few times at most: a turn ends, the next starts, a pause is answered. */
const MAX_BATON_MOVES = 10;

/** Does everything that needs no I/O, until the ticket has to wait. */
export function settle(transition: Transition): void {
  runAutomations(transition);
  moveBaton(transition);
  beginAnalysis(transition);
  runDrafts(transition);
  terminateFinishedIntents(transition);
  dropExcessIntents(transition);
}

function moveBaton(transition: Transition): void {
  const { ticket } = transition;
  for (let moves = 0; moves < MAX_BATON_MOVES; moves++) {
    const before = ticket.baton;
    stopDisallowedOwner(transition);
    stopDiscontinuedSpecialists(transition);
    terminateFinishedIntents(transition);
    dropStaleInterruption(transition);
    if (ticket.baton.state === 'working') work(transition, ticket.baton.turn);
    else dispatchWaiting(transition);
    if (ticket.baton === before) return;
  }
}

function work(transition: Transition, turn: OwnerTurn): void {
  proceed(transition, turn);
  const { status } = turn.run;
  if (status.is !== 'ended') return openPause(transition, turn);
  endTurn(transition, turn, status.ending);
  if (status.ending.type === 'end') continueAfterExecution(transition, turn);
}
