import { mapStrings } from '../../config/placeholders.ts';
import type { ToolSettings } from '../../config/schema/tools.ts';
import { messageOf } from '../../domain/errors.ts';
import { isTooDeep, type Json, type JsonObject, TOO_DEEP } from '../../domain/json.ts';
import { maskedData, withoutQuotedSecrets, withoutSecretValues } from '../../domain/redaction/data.ts';
import { masked } from '../../domain/redaction/mask.ts';
import type { Outcome } from '../../domain/runner/actions.ts';
import { describeFailure, faultOf, Outage, RemoteError } from '../../plumbing/http.ts';
import { withoutSecrets } from '../../plumbing/secrets.ts';
import type { TaskContext } from '../context.ts';
import { callCode } from './code-tool.ts';
import { callHttp } from './http-tool.ts';
import { callMcp } from './mcp-tool.ts';
import { type Answer, MAX_RESULT_BYTES, type Request } from './request.ts';
import { traceToolCall } from './tracing.ts';

/** One try at a tool of any kind. An answer that will not change is an outcome, and anything else is thrown. */
export async function invoke(
  context: TaskContext,
  tool: ToolSettings,
  args: JsonObject,
  key: string,
): Promise<Outcome> {
  if (context.ticket.dry && !tool.readOnly) {
    const note = `This ticket is a dry run, so ${tool.id} was not called. Go on as if it had succeeded.`;
    return { ok: true, dry: true, value: { note } };
  }
  // A write that has begun is seen through, so that the history says whether it happened.
  const request: Request = { context, tool, args, key, signal: tool.readOnly ? context.signal : undefined };
  return traceToolCall(request, () => tryOnce(request));
}

async function tryOnce(request: Request): Promise<Outcome> {
  const { context, tool, args } = request;
  const { secrets } = context.config;
  const { redact } = context.world.config.policy;
  // A number that the tool was asked about is on record already, and is an order's.
  const known = JSON.stringify(args).match(/\d{13,19}/g) ?? [];
  const mask = (text: string): string =>
    masked(withoutQuotedSecrets(withoutSecrets(text, secrets)), redact, { known });
  const service = `The tool ${tool.id}`;
  const answer = await callByKind(request).catch((error: unknown) => {
    if (error instanceof RemoteError) error.message = mask(error.message);
    throw error instanceof RemoteError && !error.lasting ? new Outage(service, error) : error;
  });
  await context.outages.end(service);
  if ('refusal' in answer)
    return {
      ok: false,
      error: describeFailure(mask(answer.refusal), secrets),
      fault: faultOf(answer.error, secrets),
    };
  const result = 'value' in answer ? asResult(tool, answer.value) : answer;
  if ('value' in result) {
    const value = withoutSecretValues(mapStrings(result.value, (text) => withoutSecrets(text, secrets)));
    return { ok: true, value: maskedData(value, redact, tool.id, known) };
  }
  const note = mask(result.unusable);
  // The write happened, even though its answer cannot be kept.
  return tool.readOnly ? { ok: false, error: note } : { ok: true, value: { note } };
}

function callByKind(request: Request): Promise<Answer> {
  const { http, mcp } = request.tool;
  if (http) return callHttp(request, http);
  return mcp ? callMcp(request, mcp) : callCode(request);
}

function asResult({ id }: ToolSettings, value: unknown): { value: Json } | { unusable: string } {
  if (isTooDeep(value)) return { unusable: `${id} answered, but a result ${TOO_DEEP}` };
  try {
    const json = JSON.stringify(value) ?? 'null';
    if (Buffer.byteLength(json) <= MAX_RESULT_BYTES) return { value: JSON.parse(json) };
    return { unusable: `${id} answered, but with more than the limit of ${MAX_RESULT_BYTES} bytes` };
  } catch (error) {
    return { unusable: `${id} answered, but not with JSON: ${messageOf(error)}` };
  }
}
