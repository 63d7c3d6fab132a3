import { configJsonSchema, jsonSchemaOf } from '../config/json-schema.ts';
import type { Installed } from '../config/plugins.ts';
import type { Json } from '../domain/model/json.ts';
import { scenarioFileSchema } from './scenarios/schema.ts';
import { goalsFileSchema } from './simulation/schema.ts';

export function editorSchemas(plugins: Installed): Record<'config' | 'scenarios' | 'goals', Json> {
  return {
    config: configJsonSchema(plugins),
    scenarios: jsonSchemaOf(scenarioFileSchema),
    goals: jsonSchemaOf(goalsFileSchema),
  };
}
