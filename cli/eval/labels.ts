import { ConfigError } from '../../config/problems.ts';
import { normalize } from '../../domain/model/texts.ts';
import type { Row } from './rows.ts';

const MAX_LISTED_LABELS = 10;

/** Replaces each label with the id that it matches. `unknown` is the error for one that matches none. */
export function withIds(file: string, rows: Row[], ids: string[], unknown: string): Row[] {
  const idByLabel = new Map(ids.map((id) => [normalize(id), id]));
  const firstLines = new Map<string, number>();
  for (const { agent, line } of rows)
    if (agent && !idByLabel.has(normalize(agent)) && !firstLines.has(agent)) firstLines.set(agent, line);
  if (firstLines.size > 0) {
    const problems = [...firstLines].slice(0, MAX_LISTED_LABELS).map(([label, line]) => ({
      path: [],
      line,
      message: `"${label}" ${unknown}. Leave "agent" empty where nobody should take the message.`,
    }));
    throw new ConfigError(problems, file);
  }
  return rows.map((row) => ({
    ...row,
    agent: ids.includes(row.agent) ? row.agent : (idByLabel.get(normalize(row.agent)) ?? ''),
  }));
}
