import type { Settings } from '../../config/settings.ts';
import { byId } from '../../domain/model/config.ts';
import type { Entry } from '../../domain/model/history.ts';
import { type Json, type JsonObject, sameJson } from '../../domain/model/json.ts';
import { handoffsIn } from '../../domain/recording/effects.ts';
import type { Goal } from './schema.ts';

export interface Write {
  tool: string;
  with: JsonObject;
}

type Expected = Goal['expect']['writes'][number];

/** The calls that changed something. A write whose outcome is unknown may have happened, so it counts. */
export function writesIn(history: Entry[], { tools }: Settings): Write[] {
  return history.flatMap((entry) =>
    entry.type === 'tool.called' &&
    !byId(tools, entry.tool)?.readOnly &&
    (entry.outcome.ok || entry.outcome.unknown)
      ? { tool: entry.tool, with: entry.args }
      : [],
  );
}

/** The writes must be those expected and no others, in any order. */
export function wrongWrites(expected: Expected[], made: Write[]): string[] {
  const surplus = new Set(made);
  const keyCount = (write: Expected): number => Object.keys(write.with ?? {}).length;
  // Expectations with more arguments are matched first, so that a looser one does not take their only match.
  const missing = expected
    .toSorted((a, b) => keyCount(b) - keyCount(a))
    .filter((wanted) => {
      const found = [...surplus].find((write) => fits(wanted, write));
      return !(found && surplus.delete(found));
    });
  return [
    ...missing.map((write) => `Not written: ${describe(write)}`),
    ...[...surplus].map((write) => `Written, and not expected: ${describe(write)}`),
  ];
}

export function wrongHandoffs({ handoff }: Goal['expect'], history: Entry[]): string[] {
  const made = handoffsIn(history);
  if (!handoff || sameJson(handoff, made)) return [];
  return [`Handoffs: expected ${JSON.stringify(handoff)}, and got ${JSON.stringify(made)}`];
}

function fits(wanted: Expected, write: Write): boolean {
  const args = Object.entries(wanted.with ?? {});
  return (
    wanted.tool === write.tool &&
    args.every(([key, value]) => sameJson(unordered(value), unordered(write.with[key])))
  );
}

/** A customer may name their items in any order. */
function unordered(value: Json | undefined): Json | undefined {
  if (!Array.isArray(value)) return value;
  return value.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
}

function describe(write: Expected): string {
  return write.with ? `${write.tool} ${JSON.stringify(write.with)}` : write.tool;
}
