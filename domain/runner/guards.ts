import { agentOf, byId, type Config, type Tool } from '../config.ts';
import { idsOf, ownerTurn, type Ticket } from '../ticket.ts';
import type { World } from '../world.ts';
import { isSameCall, mayBeUnreported } from '../writes.ts';
import type { CallAction } from './actions.ts';
import type { GuardedCall, Run, Turn } from './run.ts';

// A turn keeps its configuration, and a call may wait for days. These say what has changed meanwhile.

/** It is one if either the turn's configuration or the one in force says so. */
export function isWrite(world: World, turn: Turn, toolId: string): boolean {
  const tools = versionsOf(world, turn, toolId);
  return tools.length === 0 || tools.some(({ readOnly }) => !readOnly);
}

export function hasGuards({ bind, confirm, approval }: Tool): boolean {
  return bind !== undefined || confirm !== undefined || approval !== false;
}

/** Two tools that guard alike give the same text. */
export function guardsOf({ bind, preview, confirm, approval }: Tool): string {
  return JSON.stringify({ bind, preview, confirm, approval });
}

/** `version` is that of the configuration on which the call was chosen. */
export function haveGuardsChanged(config: Config, call: CallAction, version: number): boolean {
  const tool = byId(config.tools, call.tool);
  if (!tool || tool.isMissing) return !tool;
  return call.guards === undefined
    ? version !== config.version && hasGuards(tool)
    : call.guards !== guardsOf(tool);
}

/** A teammate has read it in a proposal, where it may stem from a specialist with tools of its own. */
export function isReviewed(turn: Turn, run: Run): boolean {
  return turn.role === 'execution' && !run.brief;
}

export function mayCall(config: Config, turn: Turn, run: Run, toolId: string): boolean {
  const agent = agentOf(config, run.actor);
  const isOffered = agent?.instructions === undefined || agent.tools.includes(toolId);
  const mayBeSpecialists = isReviewed(turn, run) && Boolean(agent?.specialists.length);
  return (
    byId(config.tools, toolId) !== undefined && agent?.enabled !== false && (isOffered || mayBeSpecialists)
  );
}

/** The messages that have arrived since the customer agreed to this call, any of which may take that back. */
export function messagesSinceConsent(ticket: Ticket, turn: Turn, { consent }: CallAction): string[] {
  if (!consent || turn !== ownerTurn(ticket)) return [];
  const lastJudged = turn.messageIds.indexOf(consent.messageIds.at(-1) ?? '');
  // An execution's own messages were all taken into account when it was drafted.
  const given =
    turn.role === 'execution' && turn.execution.proposal ? [] : turn.messageIds.slice(lastJudged + 1);
  return [...given, ...idsOf(ticket.waiting.filter(({ thirdParty }) => !thirdParty))];
}

/** Whether the configuration in force asks more of this write than it has passed. */
export function needsNewGuards(world: World, turn: Turn, run: Run, call: CallAction): boolean {
  return (
    isWrite(world, turn, call.tool) &&
    (!mayCall(world.config, turn, run, call.tool) ||
      haveGuardsChanged(world.config, call, turn.configVersion))
  );
}

/** Whether a teammate must allow a write that its tool's own guards let pass. */
export function needsReview(world: World, ticket: Ticket, turn: Turn, run: Run, call: GuardedCall): boolean {
  if (call.approvedBy !== null || turn.proposed || !isWrite(world, turn, call.tool)) return false;
  const isRiskyRepeat =
    !isIdempotent(world, turn, call.tool) &&
    ticket.writes.some(
      (write) => write.id !== taskIdOf(run) && isSameCall(write, call) && mayBeUnreported(write),
    );
  return isRiskyRepeat || isUnreviewed(world, turn, run);
}

function isIdempotent(world: World, turn: Turn, toolId: string): boolean {
  return versionsOf(world, turn, toolId).every(({ idempotent }) => idempotent);
}

function versionsOf(world: World, turn: Turn, toolId: string): Tool[] {
  return [world.configAt(turn.configVersion), world.config].flatMap(({ tools }) => byId(tools, toolId) ?? []);
}

function taskIdOf({ status }: Run): string | null {
  return status.is === 'busy' ? status.taskId : null;
}

/** An agent that only suggests changes nothing unreviewed, even when an owner consults it or it was the owner. */
export function isUnreviewed(world: World, turn: Turn, run: Run): boolean {
  const configs = [world.configAt(turn.configVersion), world.config];
  return turn.role === 'owner' && configs.some((config) => agentOf(config, run.actor)?.mode === 'suggest');
}
