import fc from 'fast-check';
import { userLine } from '../../../agents/models/prompt.ts';
import { Providers } from '../../../agents/models/providers.ts';
import { allModels } from '../../../config/models.ts';
import { parseConfig } from '../../../config/settings.ts';
import { RemoteModel } from '../../../matching/remote-model.ts';
import { Outage } from '../../../plumbing/http.ts';
import { readRefusal, refusalInAnswer } from '../../../plumbing/model-errors.ts';
import { says } from '../../support/model-stand-in.js';
import { badKey, errors, geminiQuota, mistralForbids, noCredit } from '../../support/providers.js';
import { startStandIn } from '../../support/stand-in.js';

const format = { name: 'verdict', schema: { type: 'object' } };
let server;

beforeAll(async () => {
  server = await startStandIn();
});
beforeEach(() => server.reset());
afterAll(() => server.close());

function ask(settings) {
  const { models } = parseConfig(
    { models: { chat: { baseUrl: server.url, model: 'any', ...settings } } },
    {},
  );
  return new Providers().ask(allModels(models)[0], { system: 'Judge.', lines: [userLine('Hi')], format });
}

const failed = (work) =>
  work.then(
    () => null,
    (error) => error,
  );
const inside200 = ({ body }) => ({ body });
const inChoice = ({ body: { error } }) => ({
  body: { choices: [{ finish_reason: 'error', message: { role: 'assistant', content: 'Your ord' }, error }] },
});

describe.each([
  ['a chat model', ask],
  [
    'an embeddings endpoint',
    (settings) => new RemoteModel({ baseUrl: server.url, model: 'any', ...settings }).embed(['Hi']),
  ],
])('%s', (_, call) => {
  function failureAfter(answer, settings) {
    server.answer = () => answer;
    return failed(call(settings));
  }

  test.each(Object.entries(badKey))("names %s's bad key, and asks once", async (_name, answer) => {
    const error = await failureAfter(answer);
    expect(error).toMatchObject({
      fault: 'key',
      lasting: true,
      said: expect.stringMatching(/^[^{<]*(key|auth)/i),
    });
    expect(error.summary).toMatch(/answered 40[01] \(its API key was refused\)$/);
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ...Object.entries(noCredit).map(([name, answer]) => [name, 'credit', answer]),
    ['openRouter inside a 200', 'credit', inside200(noCredit.openRouter)],
    ['gemini', 'dailyQuota', geminiQuota('Day')],
    ['openRouter', 'dailyQuota', errors.openRouter('Rate limit exceeded: free-models-per-day.', 429)],
    ['groq', 'dailyQuota', errors.openai('Rate limit reached on tokens per day (TPD): Limit 100000', 429)],
  ])("does not wait for %s's lack of %s", async (_name, fault, answer) => {
    expect(await failureAfter(answer)).toMatchObject({ fault, lasting: true });
  });

  test.each([
    [geminiQuota('Minute'), { status: 429, lasting: false, retryAfterMs: 44_000 }, 'billing details.'],
    [errors.gemini('The model is overloaded.', 503), { lasting: false }, '503: The model is overloaded.'],
    [errors.anthropic('Overloaded', 529), { lasting: false }, '529: Overloaded'],
    [errors.llamaCpp('Loading model', 503), { lasting: false }, '503: Loading model'],
    [errors.ollama('model "any" not found', 404), { lasting: true }, '404: model "any" not found'],
    [errors.mistral('Invalid model: any'), { lasting: true }, '400: Invalid model: any'],
    [mistralForbids('seed'), { lasting: true }, '422: body.seed: Extra inputs are not permitted'],
    [errors.proxy('Bad Gateway', 502), { lasting: false }, '502: 502 Bad Gateway nginx'],
    [errors.proxy('Sign in to the Wi-Fi', 200), { lasting: false }, 'Sign in to the Wi-Fi nginx'],
    [{ status: 400, body: { problem: 'odd' } }, { lasting: true }, '400: {"problem":"odd"}'],
    [inside200(errors.openRouter('Upstream died', 502)), { status: 502, lasting: false }, 'Upstream died'],
    [inside200(errors.openRouter('Flagged', 403)), { status: 403, lasting: true }, 'Flagged'],
    [inChoice(errors.openRouter('Slow down', 429)), { status: 429, lasting: false }, 'Slow down'],
    [inChoice(errors.openRouter('Too long', 400)), { status: 400, lasting: true }, 'Too long'],
    [
      { body: { status: 'failed', error: { code: 'invalid_prompt', message: 'No' } } },
      { lasting: true },
      ': No',
    ],
    [{ body: { error: 'Something broke' } }, { lasting: false }, 'Something broke'],
  ])('keeps the words of error %#, and knows whether it lasts', async (answer, fields, ending) => {
    const error = await failureAfter(answer);
    expect(error).toMatchObject(fields);
    expect(error.message.slice(-ending.length)).toBe(ending);
    expect(error.summary).not.toContain(':');
    expect(error instanceof Outage).toBe(call === ask && !fields.lasting);
  });

  test.each(['sk-echoed', 'sk-cut\nin-two'])('never repeats the key %j', async (apiKey) => {
    const error = await failureAfter(errors.openai(`Wrong key ${apiKey}`, 401), { apiKey });
    expect(error.lasting).toBe(true);
    expect(error.message).not.toContain('sk-');
  });
});

test.each([
  ['gemini', errors.gemini('Unknown name "additionalProperties" at \'generation_config.response_schema\'')],
  ['mistral', mistralForbids('response_format', 'json_schema')],
  ['openai', errors.openai('This is not supported with this model.', 400, { param: 'response_format' })],
  ['anthropic', errors.anthropic("response_format.json_schema.schema: property 'maxItems' is not supported")],
  ['ollama', errors.ollama('invalid JSON schema in format', 500)],
  ['llama.cpp', errors.llamaCpp('JSON schema conversion failed', 500)],
  [
    'openRouter',
    inside200(errors.openRouter('Provider returned error', 400, { metadata: { raw: 'No json_schema' } })),
  ],
])('a schema that %s refuses is left out', async (_, refusal) => {
  server.answer = ({ body }) => (body.response_format ? refusal : says('{}'));
  expect(await ask()).toMatchObject({ text: '{}' });
});

test("an answer with an empty error is an answer, and a user's URL and headers are kept", async () => {
  server.answer = () => ({ body: { ...says('Fine').body, error: null } });
  const settings = {
    baseUrl: `${server.url}/v1/?api-version=1`,
    apiKey: 'key',
    headers: { Authorization: 'Basic x' },
  };
  expect(await ask(settings)).toMatchObject({ text: 'Fine' });
  expect(server.requests).toMatchObject([
    { url: '/v1/chat/completions?api-version=1', headers: { authorization: 'Basic x' } },
  ]);
});

test('any body can be read', () => {
  const keys = fc.constantFrom('error', 'message', 'detail', 'details', 'code', 'choices', 'metadata');
  const level = (inner) => fc.oneof(inner, fc.array(inner), fc.dictionary(keys, inner));
  fc.assert(
    fc.property(level(level(fc.jsonValue({ maxDepth: 1 }))), (body) => {
      expect(typeof readRefusal(400, body).said).toBe('string');
      expect(() => refusalInAnswer(body)).not.toThrow();
    }),
    { seed: 25, numRuns: 300 },
  );
});
