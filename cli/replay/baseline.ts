import { z } from 'zod';
import { isJsonObject, type Json, type JsonObject } from '../../domain/model/json.ts';
import type { Baseline } from '../../gateway/routes/recordings.ts';

/** Gives a document what applying it would: the age of the agents that exist, and the schemas of MCP tools. */
export function onBaseline(document: JsonObject, { createdAt, pinned }: Baseline): JsonObject {
  const changed = (section: string, change: (item: JsonObject, id: string) => JsonObject): JsonObject => {
    const each = (item: Json): Json =>
      isJsonObject(item) && typeof item['id'] === 'string' ? change(item, item['id']) : item;
    return section in document ? { [section]: [document[section] ?? []].flat().map(each) } : {};
  };
  return {
    ...document,
    ...changed('agents', (agent, id) => ({ ...(createdAt[id] && { createdAt: createdAt[id] }), ...agent })),
    ...changed('tools', (tool, id) => {
      const known = z.json().safeParse(pinned[id]).data;
      return tool['mcp'] && isJsonObject(known) ? { ...known, ...tool } : tool;
    }),
  };
}
