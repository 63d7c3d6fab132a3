import { Assembly, type BatonOptions } from '../../baton.ts';
import { type LoadedConfig, requireTools } from '../../config/load.ts';
import { isJsonObject, type Json, type JsonObject } from '../../domain/model/json.ts';
import { realTools, type Scenario } from './schema.ts';

/** Stands for the mocks while a configuration is only validated. */
const NOWHERE = 'http://mocks.invalid';

export type SandboxLoader = (
  scenario: Pick<Scenario, 'chat' | 'tools'>,
  mocksUrl?: string,
) => Promise<LoadedConfig>;

/** Reads a configuration for the sandbox. `adapt` runs first, so that whatever it adds is mocked too. */
export function sandboxLoader(
  file: string,
  options: BatonOptions,
  adapt = (document: JsonObject): JsonObject => document,
): SandboxLoader {
  const baton = new Assembly(options);
  return async (scenario, url = NOWHERE) =>
    requireTools(await baton.load(file, (document) => sandboxed(adapt(document), url, scenario)), file);
}

/**
 * Points everything that leaves Baton at the mocks at `url`. Connectors are dropped, and alerts and tools are
 * mocked, except for tools that the scenario marks as real. Guards stay. This runs before validation, so the
 * secrets of what is dropped need not be set.
 */
function sandboxed(
  document: JsonObject,
  url: string,
  scenario: Pick<Scenario, 'chat' | 'tools'>,
): JsonObject {
  const { chat } = scenario;
  const isReal = (tool: Json): boolean =>
    isJsonObject(tool) && realTools(scenario).includes(asText(tool['id']));
  const { connectors: _connectors, mcp = [], tools = [], models = {}, policy = {}, ...rest } = document;
  return {
    ...rest,
    mcp: [tools].flat().some((tool) => isReal(tool) && isJsonObject(tool) && tool['mcp']) ? mcp : [],
    policy: withoutRealTime(policy),
    alerts: { webhook: `${url}/alerts` },
    tools: [tools].flat().map((tool) => (isReal(tool) ? tool : mockedTool(tool, url))),
    models: chat === 'live' ? models : withoutRealChat(models, chat === 'none' ? null : url),
  };
}

function mockedTool(tool: Json, url: string): Json {
  if (!isJsonObject(tool)) return tool;
  const { mcp, ...rest } = tool;
  const { id, http } = rest;
  if (isJsonObject(mcp) && !http) {
    // Its server is not asked for its schema either.
    return mockedTool({ parameters: { type: 'object', additionalProperties: true }, ...rest, http: {} }, url);
  }
  if (!isJsonObject(http)) return tool;
  // The path stays, so that an argument that would leave its segment is refused here too.
  const path = asText(http['url'])
    .replaceAll(/\$\{[^}]*\}/g, 'x')
    .replace(/^(https?:\/\/)?[^/?]*/i, '');
  const mock = `${url}/tools/${encodeURIComponent(asText(id))}${path}`;
  return { ...tool, http: { method: 'POST', url: mock }, timeout: '5m' };
}

function withoutRealChat(models: Json, scriptUrl: string | null): Json {
  if (!isJsonObject(models)) return models;
  const { chat, named, ...others } = models;
  // Fallbacks are dropped, so that a scripted failure uses one turn. An empty name switches a model off.
  const scripted = {
    baseUrl: `${scriptUrl ?? 'http://localhost'}/model`,
    model: scriptUrl ? 'scripted' : '',
    timeout: '5m',
    price: { input: 0, output: 0 },
  };
  const names = isJsonObject(named) ? Object.keys(named) : [];
  return {
    ...others,
    ...(isJsonObject(chat) && { chat: scripted }),
    named: Object.fromEntries(names.map((name) => [name, scripted])),
  };
}

/**
 * Retention and the outage limit go by the real clock. Retention could erase a scenario that is set in the
 * past, and waiting out an outage would stall it.
 */
function withoutRealTime(policy: Json): Json {
  if (!isJsonObject(policy)) return policy;
  const { retention: _retention, ...others } = policy;
  return { ...others, outageLimit: '0s' };
}

/** A value of another type is left for validation to report. */
function asText(value: Json | undefined): string {
  return typeof value === 'string' ? value : '';
}
