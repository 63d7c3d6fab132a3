import { randomBytes, randomUUID } from 'node:crypto';
import { loadTicket } from '../../store/tickets.ts';
import { historyText } from '../../testing/everything-stored.ts';
import { useBaton } from '../support/baton.js';
import { calls, says } from '../support/model-stand-in.js';
import { spawnCli } from '../support/processes.js';
import { gate, startStandIn } from '../support/stand-in.js';
import { until } from '../support/until.js';

const baton = useBaton({ worker: false, movableClock: false });
const CAPTURE = { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true' };
let collector, gateway, gatewayUrl, worker;

function start(args, more) {
  const otel = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_HEADERS: 'x-team=support',
    OTEL_BSP_SCHEDULE_DELAY: '50',
  };
  const tokens = { BATON_API_TOKEN: 'api', BATON_ADMIN_TOKEN: 'admin' };
  return spawnCli(args, { env: { ...baton.env, ...tokens, ...otel, ...more } });
}

async function restartWorker(env) {
  await worker?.stop();
  worker = start(['worker'], env);
}

const spans = () =>
  collector.requests
    .flatMap(({ body }) => body.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans))
    .flatMap((scope) => scope.spans)
    .map((span) => ({
      ...span,
      attributes: Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
    }));
const spanIn = (traceId, name) =>
  until(() => spans().find((span) => span.traceId === traceId && span.name === name) ?? false);
const spanOf = ({ id }, name) =>
  until(
    () =>
      spans().find((span) => span.attributes['gen_ai.conversation.id'] === id && span.name === name) ?? false,
  );
const message = (text) => ({ id: randomUUID(), type: 'message', from: 'customer', text });

/** Gives the id of the trace that it was sent in. */
async function write(ticket, text) {
  const traceId = randomBytes(16).toString('hex');
  await fetch(`${gatewayUrl}/v1/tickets/${ticket.id}/events`, {
    method: 'POST',
    headers: {
      authorization: 'Bearer api',
      'content-type': 'application/json',
      traceparent: `00-${traceId}-00f067aa0ba902b7-01`,
    },
    body: JSON.stringify(message(text)),
  });
  return traceId;
}

beforeAll(async () => {
  collector = await startStandIn();
  await baton.configure({
    chat: true,
    tools: [{ id: 'lookup', readOnly: true, http: { url: 'SHOP/orders' } }],
    agents: [
      { id: 'front', catchAll: true, instructions: 'Help.', specialists: ['orders'] },
      { id: 'orders', consultOnly: true, steps: [{ call: 'lookup' }, { reply: 'Shipped.' }] },
    ],
  });
  await restartWorker();
  gateway = start(['gateway', '--port', '0']);
  [gatewayUrl] = await gateway.printed(/http:\/\/127[\d.:]+/);
});

afterAll(async () => {
  await Promise.all([worker.stop(), gateway.stop()]);
  await collector.close();
});

test('one trace leads from a message to its reply, and the next message has its own', async () => {
  baton.model.script([
    calls('consult', { agent: 'orders', task: 'Find the zebra.' }),
    says('Your zebra has shipped.'),
    says('Friday.'),
  ]);
  const ticket = baton.ticket();
  const first = await write(ticket, 'Where is my zebra?');
  for (const name of ['POST /v1/tickets/{id}/events', 'send message', 'receive', 'route', 'deliver reply'])
    await spanIn(first, name);

  expect((await spanIn(first, 'chat stand-in')).attributes).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'openai',
    'gen_ai.usage.input_tokens': expect.any(Number),
    'gen_ai.conversation.id': ticket.id,
    'gen_ai.agent.name': 'front',
  });
  expect((await spanIn(first, 'invoke_agent orders')).attributes['baton.consulted_by']).toBe('front');
  expect((await spanIn(first, 'execute_tool lookup')).attributes['gen_ai.agent.name']).toBe('orders');
  await spanIn(await write(ticket, 'When does it come?'), 'deliver reply');
  expect(JSON.stringify(spans())).not.toContain('zebra');
  expect(collector.requests[0].headers['x-team']).toBe('support');
});

test('a plain signal gets a trace, in which a failure is named and not quoted', async () => {
  baton.model.script([{ status: 400, body: { error: { message: 'Cannot read "my okapi"' } } }]);
  const ticket = baton.ticket();
  await baton.temporal.workflow.signalWithStart('ticket', {
    workflowId: `ticket/${ticket.id}`,
    taskQueue: baton.taskQueue,
    signal: 'event',
    signalArgs: [message('my okapi')],
  });
  const { traceId } = await spanOf(ticket, 'receive');
  expect((await spanIn(traceId, 'chat stand-in')).attributes['error.type']).toBe('400');
  await spanIn(traceId, 'invoke_agent front');
  expect(JSON.stringify(spans())).not.toContain('okapi');
});

test('messages that are answered together are linked, and captured without secrets when asked', async () => {
  await worker.stop();
  baton.model.script([says('Hello.'), says(`Both, with ${baton.env.MODEL_KEY}.`)]);
  const ticket = baton.ticket();
  // The others wait while this one is being answered.
  const alone = await write(ticket, 'Hello');
  const [first, second] = [await write(ticket, 'One llama'), await write(ticket, 'Two llamas')];
  await restartWorker(CAPTURE);
  expect((await spanIn(alone, 'deliver reply')).links).toEqual([]);
  expect((await spanIn(second, 'invoke_agent front')).links).toMatchObject([{ traceId: first }]);
  const { attributes } = await spanIn(second, 'chat stand-in');
  expect(attributes['gen_ai.input.messages']).toContain('Two llamas');
  expect(attributes['gen_ai.output.messages']).toContain('Both, with [secret].');
  await ticket.settled();
});

test('a collector that hangs holds up neither a ticket nor a shutdown', async () => {
  collector.answer = () => gate().passed;
  baton.model.script([says('Still here.')]);
  const ticket = baton.ticket();
  await write(ticket, 'Anybody?');
  await until(() => ticket.replies().length > 0);
  const stoppedAt = Date.now();
  expect((await gateway.stop()).code).toBe(0);
  expect(Date.now() - stoppedAt).toBeLessThan(6000);
});

test('switched off, it adds nothing to a signal or a stored ticket', async () => {
  await restartWorker({ OTEL_SDK_DISABLED: 'true' });
  baton.model.script([says('Hello.')]);
  const ticket = baton.ticket();
  await fetch(`${ticket.url}/events`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', traceparent: `00-${'a'.repeat(32)}-00f067aa0ba902b7-01` },
    body: JSON.stringify(message('Hello')),
  });
  await until(() => ticket.replies().length > 0);
  expect((await loadTicket(baton.store, ticket.id, {})).ticket.traces).toEqual([]);
  expect(await historyText(ticket.workflow)).not.toContain('traceparent');
});
