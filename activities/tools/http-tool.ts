import { redact, mapStrings } from '../../config/placeholders.ts';
import type { ToolSettings } from '../../config/schema/tools.ts';
import { renderHeader, renderValue } from '../../config/templates.ts';
import { renderUrl } from '../../config/url-template.ts';
import { describeFailure, RemoteError, request } from '../../connectors/http.ts';
import { requireResolved } from '../../connectors/registry.ts';
import type { Json, JsonObject } from '../../domain/json.ts';
import type { Outcome } from '../../domain/runner/actions.ts';
import { templateScope } from '../scope.ts';
import type { TaskContext } from '../services.ts';

const MAX_RESULT_BYTES = 64 * 1024;

/** An answer that will not change, such as 404, is an outcome. Anything worth another try is thrown. */
export async function invoke(
  context: TaskContext,
  tool: ToolSettings,
  args: JsonObject,
  key: string,
): Promise<Outcome> {
  const { method, url: urlTemplate, headers: headerTemplates, body: bodyTemplate } = tool.http;
  const { secrets } = context.config;
  requireResolved(tool.http, `The tool ${tool.id}`);
  const scope = { ...templateScope(context), args };
  const url = renderUrl(urlTemplate, scope);
  if (url === null) return { ok: false, error: 'An argument that goes into the URL is empty, "." or "..".' };
  const headers = Object.entries(headerTemplates).map(([name, template]) => [
    name,
    renderHeader(template, scope),
  ]);
  const body = bodyTemplate === undefined ? args : renderValue(bodyTemplate, scope);
  try {
    const text = await request({
      peer: tool.id,
      method,
      url: withUnsentBindings(url, tool, args),
      headers: { accept: 'application/json', ...Object.fromEntries(headers), 'idempotency-key': key },
      body: method === 'GET' ? undefined : JSON.stringify(body),
      timeoutMs: tool.timeout,
      maxBytes: MAX_RESULT_BYTES,
      // A write that has begun is seen through, so that the history says whether it happened.
      signal: tool.readOnly ? context.signal : undefined,
    });
    return { ok: true, value: mapStrings(jsonOrText(text), (each) => redact(each, secrets)) };
  } catch (error) {
    const isAnswer = error instanceof RemoteError && (error.lasting || error.status === 409);
    if (!isAnswer) throw error;
    const failure = describeFailure(error, secrets);
    // The write happened, even though its answer was too large to keep.
    const wasAccepted = !tool.readOnly && error.status !== undefined && error.status < 300;
    return wasAccepted ? { ok: true, value: { note: failure } } : { ok: false, error: failure };
  }
}

/** A bound argument protects nothing unless the shop gets it. */
function withUnsentBindings(address: string | URL, { http, bind = {} }: ToolSettings, args: JsonObject): URL {
  const url = new URL(address);
  if (http.method !== 'GET' && http.body === undefined) return url;
  const templates = JSON.stringify([http.url, http.headers, http.method === 'GET' ? null : http.body]);
  for (const name of Object.keys(bind).filter((each) => !templates.includes(`args.${each}`))) {
    const value = args[name];
    url.searchParams.set(name, typeof value === 'string' ? value : JSON.stringify(value));
  }
  return url;
}

function jsonOrText(text: string): Json {
  try {
    return JSON.parse(text || 'null');
  } catch {
    return text;
  }
}
