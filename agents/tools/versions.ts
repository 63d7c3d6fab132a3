import type { ToolSettings } from '../../config/schema/tools.ts';
import { byId } from '../../domain/model/config.ts';
import type { TaskContext } from '../context.ts';

// A turn keeps the configuration that it started on, so a tool may have two versions: that one, and today's.

/** A tool as one configuration has it. */
export interface Version {
  tool: ToolSettings;
  config: TaskContext['config'];
}

/**
 * The tool to call, as the turn's configuration has it. If it is a write and has changed since, the version
 * in force is listed last in `versions`, and its guards apply too.
 */
export function toolFor(
  { config, world }: TaskContext,
  id: string,
): { tool: ToolSettings; versions: Version[] } {
  const own = toolNamed(config, id);
  const inForce = byId(world.config.tools, id);
  const versions = [{ tool: own, config }];
  if (!inForce || JSON.stringify(inForce) === JSON.stringify(own) || (own.readOnly && inForce.readOnly))
    return { tool: own, versions };
  return {
    tool: {
      ...own,
      readOnly: false,
      idempotent: own.idempotent && inForce.idempotent,
      bind: { ...own.bind, ...inForce.bind },
    },
    versions: [...versions, { tool: inForce, config: world.config }],
  };
}

export function toolNamed(config: TaskContext['config'], id: string): ToolSettings {
  const tool = byId(config.tools, id);
  if (!tool) throw new Error(`Configuration ${config.version} has no tool ${id}`);
  return tool;
}
