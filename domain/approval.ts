import { byId, type Config } from './config.ts';
import type { Json, JsonObject } from './json.ts';
import type { PastWrite } from './repeats.ts';
import { pausingRun } from './runner/run.ts';
import type { Ticket } from './ticket.ts';
import { describeEarlierCall, earlierCallsToTell } from './writes.ts';

/** What a teammate is asked to allow. */
interface ApprovalView {
  pauseId: string;
  agent: string;
  /** Null for a procedure's `approval` step, which has only a text. That is the pause's text. */
  call: {
    tool: string;
    description: string | null;
    args: JsonObject;
    preview: Json;
    /** The question to which the customer said yes. */
    agreedTo: string | null;
    /** What happened when the same call was made or rejected before. */
    past: string | null;
    /** The same as data, oldest first. */
    earlier: PastWrite[];
  } | null;
}

export function approvalOf(config: Config, ticket: Ticket): ApprovalView | null {
  const { baton } = ticket;
  const pausing = baton.state === 'paused' ? pausingRun(baton.turn) : undefined;
  if (baton.state !== 'paused' || pausing?.request.for !== 'approval') return null;
  const { call } = pausing.request;
  return {
    pauseId: baton.pause.id,
    agent: pausing.run.actor.id,
    call: call && {
      tool: call.tool,
      description: byId(config.tools, call.tool)?.description || null,
      args: call.args,
      preview: call.stage.preview,
      agreedTo: call.consent?.question ?? null,
      past: describeEarlierCall(config, ticket, call),
      earlier: earlierCallsToTell(config, ticket, call).map(({ id, state, at, by, ticketId }) => ({
        id,
        state,
        at,
        by,
        ticketId,
      })),
    },
  };
}
