import { approverOf, type CallAction, type GuardedCall } from '../../model/actions.ts';
import { capabilitiesOf } from '../../model/capabilities.ts';
import { agentOf, byId, type Config, type Tool } from '../../model/config.ts';
import { ownerTurn, type Ticket } from '../../model/ticket.ts';
import { idsOf, type Run, type Turn } from '../../model/turn.ts';
import type { World } from '../world.ts';
import { pastWritesOf } from '../writes.ts';

// A turn keeps its configuration, and a call may wait for days. These say what has changed meanwhile.

/**
 * A call is a write unless its tool is `readOnly` both in the turn's configuration and in the one in force.
 */
export function isWrite(world: World, turn: Turn, toolId: string): boolean {
  const tools = versionsOf(world, turn, toolId);
  return tools.length === 0 || tools.some(({ readOnly }) => !readOnly);
}

export function hasGuards({ bind, preview, confirm, approval }: Tool): boolean {
  return bind !== undefined || preview !== undefined || confirm !== undefined || approval !== false;
}

/** A fingerprint of the tool's guards, to notice later that they have changed. */
export function guardsOf({ bind, preview, confirm, approval }: Tool): string {
  return JSON.stringify({ bind, preview, confirm, approval });
}

export function haveGuardsChanged(config: Config, call: GuardedCall): boolean {
  const tool = byId(config.tools, call.tool);
  return !tool || (!tool.isMissing && call.guards !== guardsOf(tool));
}

export function mayCall(config: Config, turn: Turn, run: Run, toolId: string): boolean {
  const agent = agentOf(config, run.actor);
  const isOffered = agent?.instructions === undefined || agent.tools.includes(toolId);
  // A proposal may hold calls that the agent's specialists chose, of tools that the agent does not have.
  const mayBeSpecialists = capabilitiesOf(turn, run).isReviewed && Boolean(agent?.specialists.length);
  return (
    byId(config.tools, toolId) !== undefined && agent?.enabled !== false && (isOffered || mayBeSpecialists)
  );
}

/** The messages that have arrived since the customer agreed to this call, any of which may take that back. */
export function messagesSinceConsent(ticket: Ticket, turn: Turn, { consent }: CallAction): string[] {
  const holder = ownerTurn(ticket);
  if (!consent || turn !== holder) return [];
  const lastJudged = turn.messageIds.indexOf(consent.messageIds.at(-1) ?? '');
  // An execution's own messages were all taken into account when it was drafted.
  const given = holder.execution?.proposal ? [] : turn.messageIds.slice(lastJudged + 1);
  return [...given, ...idsOf(ticket.waiting.filter(({ thirdParty }) => !thirdParty))];
}

/** Whether the configuration in force asks more of this write than it has passed. */
export function needsNewGuards(world: World, turn: Turn, run: Run, call: GuardedCall): boolean {
  return (
    isWrite(world, turn, call.tool) &&
    (!mayCall(world.config, turn, run, call.tool) || haveGuardsChanged(world.config, call))
  );
}

/** A program that does not say whether its customer is verified vouches for them. */
export function lacksVerification(world: World, { fields }: Ticket, turn: Turn, toolId: string): boolean {
  const { verified, emailVerified } = fields.customer ?? {};
  return versionsOf(world, turn, toolId).some(
    ({ needsVerified }) =>
      (needsVerified !== null && verified === false) ||
      (needsVerified === 'email' && emailVerified === false),
  );
}

/**
 * Whether a write needs an approval, or another one, although its tool asks for none: it looks like a repeat
 * of which no approver has been told, or its agent only suggests.
 */
export function needsReview(world: World, ticket: Ticket, turn: Turn, run: Run, call: GuardedCall): boolean {
  if (turn.proposed || !isWrite(world, turn, call.tool)) return false;
  const repeats = repeatsOf(world, ticket, turn, run, call);
  return approverOf(call) === null
    ? repeats.length > 0 || isUnreviewed(world, turn, run)
    : repeats.some((id) => !call.knownRepeats.includes(id));
}

/** The ids of the writes that this one would do a second time. */
export function repeatsOf(world: World, ticket: Ticket, turn: Turn, run: Run, call: GuardedCall): string[] {
  if (versionsOf(world, turn, call.tool).every(({ repeat }) => repeat)) return [];
  const since = world.now - world.config.policy.followUpWindow;
  return pastWritesOf(world.config, ticket, call, taskIdOf(run))
    .filter(({ state, at }) => state !== 'rejected' && (state !== 'done' || at >= since))
    .map(({ id }) => id);
}

function versionsOf(world: World, turn: Turn, toolId: string): Tool[] {
  return [world.configAt(turn.configVersion), world.config].flatMap(({ tools }) => byId(tools, toolId) ?? []);
}

function taskIdOf({ status }: Run): string | undefined {
  return status.is === 'busy' ? status.taskId : undefined;
}

/**
 * Whether a `mode: suggest` agent is running in an owner's turn, where no teammate reviews it: as a
 * specialist, or because its mode has changed since the turn began.
 */
export function isUnreviewed(world: World, turn: Turn, run: Run): boolean {
  const configs = [world.configAt(turn.configVersion), world.config];
  return (
    capabilitiesOf(turn).isUnattended &&
    configs.some((config) => agentOf(config, run.actor)?.mode === 'suggest')
  );
}
