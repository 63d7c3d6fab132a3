import { createHash, randomUUID } from 'node:crypto';
import { type ChatModel, DEFAULT_MODEL } from '../../config/schema/models.ts';
import type { FunctionCall } from '../../domain/model/dialogue.ts';
import { isJsonObject, type JsonObject } from '../../domain/model/json.ts';
import { post } from '../../plumbing/openai.ts';
import { chatCompletions } from './chat-completions.ts';
import type { Completion, Prompt } from './prompt.ts';
import { responses } from './responses.ts';
import { plainCallId, strictLines } from './strict.ts';
import { countsOf } from './usage.ts';

const APIS = { chat: chatCompletions, responses };
const MAX_CALLS_AT_ONCE = 16;

/** One HTTP request to one model. */
export async function request(model: ChatModel, prompt: Prompt, signal?: AbortSignal): Promise<Completion> {
  const api = APIS[model.api];
  const by = identityOf(model);
  const written = api.write({ ...prompt, lines: strictLines(prompt.lines, by) });
  const body = {
    model: model.model,
    ...withParameters(written, model.parameters),
    ...(prompt.mustAnswer && 'tools' in written && { tool_choice: 'none' }),
  };
  const { text, calls, flaw, parts, usage } = await post(model, {
    service: serviceOf(model),
    path: api.path,
    body,
    timeoutMs: model.timeout,
    signal,
    read: (answer) => api.read(answer),
  });
  return {
    text,
    // llama.cpp returns as much of a call as was written.
    calls: flaw ? [] : withDistinctIds(calls.slice(0, MAX_CALLS_AT_ONCE)),
    flaw,
    native: { by, parts },
    counts: countsOf(usage, body, [text, calls]),
  };
}

/** Tells models apart in a stored dialogue. It is a hash, since a URL may hold a secret. */
export function identityOf({ baseUrl, model, api }: ChatModel): string {
  return createHash('sha256').update(`${baseUrl} ${model} ${api}`).digest('base64url').slice(0, 12);
}

export function serviceOf({ name }: ChatModel): string {
  return name === DEFAULT_MODEL ? 'The model' : `The model ${name}`;
}

/** The Responses API has a judge's format under `text`, where a user's `verbosity` goes too. */
function withParameters(written: Record<string, unknown>, parameters: JsonObject): object {
  const { text = null, tool_choice, parallel_tool_calls, ...others } = parameters;
  return {
    ...written,
    ...others,
    // OpenAI refuses these in a request without tools, such as a judge's.
    ...('tools' in written && { tool_choice, parallel_tool_calls }),
    ...(isJsonObject(text) && { text: Object.assign({}, text, written['text']) }),
  };
}

/** Outcomes are matched by id, and some servers repeat or omit it. */
function withDistinctIds(calls: FunctionCall[]): FunctionCall[] {
  return calls.map((call, index) =>
    call.id && calls.findIndex(({ id }) => id === call.id) === index
      ? call
      : { ...call, id: plainCallId(randomUUID()) },
  );
}
