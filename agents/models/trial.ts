import { z } from 'zod';
import type { ChatModel } from '../../config/schema/models.ts';
import { describeFailure } from '../../plumbing/http.ts';
import { holdsCall, withoutReasoning } from './gate.ts';
import { lastJsonObjectIn } from './judge.ts';
import { type Completion, type Line, type Prompt, userLine } from './prompt.ts';
import { Providers } from './providers.ts';

// What `baton check --connect` asks of a model.

const LOOKUP = {
  name: 'get_order',
  description: 'Look up an order by its number.',
  parameters: { type: 'object', properties: { number: { type: 'string' } }, required: ['number'] },
};

const verdict = z.object({ agrees: z.boolean() });

/** Advice by the text of a failure. The first pattern that matches decides. */
const ADVICE: [RegExp, (model: ChatModel) => string][] = [
  [
    /reasoning_effort|\/responses|responses api/i,
    ({ api, parameters }) =>
      api === 'responses'
        ? 'With api: responses, write it as parameters: { reasoning: { effort: low } }.'
        : `${'reasoning_effort' in parameters ? 'Take reasoning_effort out of parameters' : 'Set parameters: { reasoning_effort: none }'}, or set api: responses.`,
  ],
  [/answered 40[13]/, () => 'Check apiKey and headers.'],
  [
    /answered 40[45]/,
    ({ api }) =>
      `Check model, and baseUrl, which usually ends in /v1.${api === 'responses' ? ' If this server has no Responses API, set api: chat.' : ''}`,
  ],
  [/answered 4(02|29)/, () => "Check the account's credit and rate limit."],
  [/did not answer/, () => 'Check baseUrl, or raise timeout.'],
  [/could not be reached|no readable answer/, () => 'Check baseUrl and api.'],
  [/cut off/, () => 'Raise the limit on output tokens, in parameters or on the server.'],
  [
    /as text|did not call|support tools|jinja|tool.choice/i,
    () =>
      'Take a model that calls functions, and switch that on in its server (llama.cpp: --jinja and a template with tools; vLLM: --enable-auto-tool-choice).',
  ],
  [/verdict/, () => 'Name another model as models.judge.'],
  [/answered 4/, () => 'Check model and parameters.'],
];

type Ask = (prompt: Prompt) => Promise<Completion>;

/** Makes one tool round trip and one judgement, and says what to change for each that fails. */
export async function modelProblems(model: ChatModel, secrets: string[]): Promise<string[]> {
  const providers = new Providers();
  const ask: Ask = async (prompt) => {
    const completion = await providers.ask(model, prompt);
    if (completion.flaw) throw new Error(completion.flaw);
    return completion;
  };
  const problems = new Map<string, string>();
  for (const [what, trial] of [
    ['A tool call', roundTrip],
    ['A judgement', judgement],
  ] as const) {
    const failure = await trial(ask).then(
      () => null,
      (error: unknown) => describeFailure(error, secrets),
    );
    if (failure === null || problems.has(failure)) continue;
    const advice = ADVICE.find(([pattern]) => pattern.test(failure))?.[1](model) ?? 'Try again later.';
    problems.set(failure, `${what} failed: ${failure.replace(/\.$/, '')}. ${advice}`);
  }
  return [...problems.values()];
}

async function roundTrip(ask: Ask): Promise<void> {
  const prompt = {
    system: 'You answer customers. Always look an order up before you answer.',
    functions: [LOOKUP],
  };
  const question = userLine('When does order 10001 arrive?');
  const { text, calls, native } = await ask({ ...prompt, lines: [question] });
  if (calls.length === 0)
    throw new Error(
      holdsCall(text, [LOOKUP.name]) ? 'it wrote the call as text' : 'it did not call the tool',
    );
  const results = calls.map(({ id }): Line => ({
    role: 'result',
    callId: id,
    text: '{"arrives":"Tuesday"}',
  }));
  await ask({ ...prompt, lines: [question, { role: 'model', text: null, calls, native }, ...results] });
}

async function judgement(ask: Ask): Promise<void> {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(verdict);
  const { text } = await ask({
    system: 'Decide whether the answer agrees to the question. Answer with JSON: {"agrees": true or false}.',
    lines: [
      userLine(JSON.stringify({ question: 'Shall I cancel the order?', answer: 'Yes, please cancel it.' })),
    ],
    format: { name: 'confirmation', schema },
  });
  const { data } = verdict.safeParse(lastJsonObjectIn(withoutReasoning(text)));
  if (!data?.agrees)
    throw new Error(data ? 'it gave the wrong verdict on a plain yes' : 'it gave no verdict in JSON');
}
