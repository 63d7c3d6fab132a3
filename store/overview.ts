import { type RawBuilder, sql } from 'kysely';
import type { Actor } from '../domain/model/config.ts';
import { type Stage, STAGES } from '../domain/model/routing.ts';
import { NO_USAGE, sumOf, type Usage } from '../domain/model/usage.ts';
import type { Database } from './database.ts';

// The overview's counts of history entries. A trigger keeps them in `tallies`, by quarter of an hour, and the
// SQL function `tallies_of` in schema.ts says what each entry counts as. A call to a model without a price also
// counts as `unpriced`, which makes unknown every cost that it is a part of.

const TURN_COUNTS = [
  'answered',
  'endedQuietly',
  'handedOff',
  'stopped',
  'failed',
  'consulted',
  'toolCalls',
  'modelCalls',
] as const;

export const COUNTS = [...TURN_COUNTS, ...STAGES, 'suggested'] as const;

export type Count = (typeof COUNTS)[number];

/** The length of a period, as in `tallies_of`. */
const PERIOD_MS = 15 * 60_000;

interface Tally extends Usage {
  what: string;
  kind: Actor['kind'] | null;
  id: string | null;
  entries: number;
  tokens: number;
}

type AgentCounts = Actor & Record<(typeof TURN_COUNTS)[number], number> & { tokens: number; usage: Usage };

interface Decisions {
  winner: string | null;
  decisions: number;
}

export interface Counts {
  /** The busiest first. */
  agents: AgentCounts[];
  /** In the order of the stages. */
  stages: (Decisions & { stage: Stage })[];
  suggested: Decisions[];
  /** With routing's own calls, which belong to no agent. */
  usage: Usage;
}

export async function countsSince(db: Database, since: Date): Promise<Counts> {
  const firstWhole = new Date(Math.ceil(since.getTime() / PERIOD_MS) * PERIOD_MS);
  // Whole periods come from the tallies, and the part of one at the start from the history itself.
  const { rows } = await sql<Tally>`
    select what, kind, id, sum(entries) as entries, sum(tokens) as tokens,
      sum(input_tokens) as "inputTokens", sum(cached_tokens) as "cachedTokens",
      sum(output_tokens) as "outputTokens", case when what <> 'unpriced' then sum(cost) end as cost
    from (
      select * from tallies where period >= ${firstWhole}
      union all
      select t.* from history, tallies_of(at, type, entry, 1) as t where at >= ${since} and at < ${firstWhole} and not dry
    ) as counted
    group by 1, 2, 3 having sum(entries) > 0 order by 4 desc, 3`.execute(db);
  const decisionsAt = (stage: string): Decisions[] =>
    rows.flatMap(({ what, id, entries }) => (what === stage ? { winner: id, decisions: entries } : []));
  return {
    agents: byAgent(rows),
    stages: STAGES.flatMap((stage) => decisionsAt(stage).map((each) => ({ stage, ...each }))),
    suggested: decisionsAt('suggested'),
    usage: sumOf(rows),
  };
}

function byAgent(tallies: Tally[]): AgentCounts[] {
  const agents = new Map<string, { counts: AgentCounts; entries: number }>();
  for (const tally of tallies) {
    const { kind, id, entries, tokens } = tally;
    if (kind === null || id === null) continue;
    const agent = agents.get(`${kind} ${id}`) ?? { counts: noCounts({ kind, id }), entries: 0 };
    const what = TURN_COUNTS.find((each) => each === tally.what);
    if (what) agent.counts[what] = entries;
    agent.counts.tokens += tokens;
    agent.counts.usage = sumOf([agent.counts.usage, tally]);
    if (tally.cost !== null) agent.entries += entries;
    agents.set(`${kind} ${id}`, agent);
  }
  return [...agents.values()]
    .toSorted((a, b) => b.entries - a.entries || a.counts.id.localeCompare(b.counts.id))
    .map(({ counts }) => counts);
}

function noCounts(actor: Actor): AgentCounts {
  const turns = { answered: 0, endedQuietly: 0, handedOff: 0, stopped: 0, failed: 0, consulted: 0 };
  return { ...actor, ...turns, toolCalls: 0, modelCalls: 0, tokens: 0, usage: NO_USAGE };
}

/** For a query on `tickets`: whether the ticket contributes to that count. */
export function isCounted(what: Count, id: string | undefined, since: Date): RawBuilder<boolean> {
  return sql`updated_at >= ${since} and 0 < (
    select sum(t.entries) from history, tallies_of(at, type, entry, 1) as t
    where ticket_id = tickets.id and not dry and at >= ${since} and t.what = ${what} and ${id ? sql`t.id = ${id}` : sql`true`}
  )`;
}

/** Merges each period's rows. The trigger only adds rows, so that tickets never contend for a counter. */
export async function sumTallies(db: Database): Promise<void> {
  await sql`
    with parts as (
      delete from tallies where period = any(array(select distinct period from tallies where not is_summed)) returning *
    )
    insert into tallies
    select period, what, kind, id, sum(entries), sum(tokens), sum(input_tokens), sum(cached_tokens), sum(output_tokens), sum(cost), true
    from parts group by 1, 2, 3, 4 having sum(entries) <> 0`.execute(db);
}
