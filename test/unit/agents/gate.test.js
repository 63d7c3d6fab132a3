import { cleanText, gateText } from '../../../agents/models/gate.ts';
import { lastJsonObjectIn } from '../../../agents/models/judge.ts';

const config = { tools: [{ id: 'get_order' }, { id: 'refund' }], checks: [] };
const actionsFor = (text) => gateText(config, { type: 'reply', text }, false).map(({ type }) => type);

test.each([
  ['<think>Hm.</think>\n\nHello.', 'Hello.'],
  ['Hm.\n</think>\nHello.', 'Hello.'],
  ['Hello. <THINKING>Was that right?</THINKING>Bye.', 'Hello. Bye.'],
  ['<think>One <think>two</think> three</think>Hello.', 'Hello.'],
  ['Hello.<think>It never ends', 'Hello.'],
  ['[THINK]Hm.[/THINK]Hello.', 'Hello.'],
  ['<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Hello.', 'Hello.'],
  ['<think>Only this.</think>', ''],
  ['[No message]', ''],
  ['I think 3 < 4.', 'I think 3 < 4.'],
])('of %j the customer reads %j', (text, expected) => {
  expect(cleanText(text)).toBe(expected);
});

describe.each(['', 'Let me check that for you.\n\n'])('after %j', (prose) => {
  test.each([
    '<tool_call>{"name":"x"}',
    '<function=lookup>{"number":"1"}</function>',
    '<function_calls><invoke name="lookup">',
    '[TOOL_CALLS]lookup[ARGS]{}',
    '<|python_tag|>lookup.call()',
    '<｜tool▁calls▁begin｜>',
    '```tool_code\nprint(default_api.lookup())\n```',
    '```json\n{"name": "lookup", "parameters": {}}\n```',
    '{"arguments": {"number": "1"}, "name": "lookup"}',
    '{"tool": "refund"}',
    "[get_order(number='1')]",
    'functions.get_order({"number": "1"})',
    'end_quietly()',
    'hand_off {"reason": "x"}',
    '<get_order number="1"/>',
    'Action: get_order\nAction Input: 1',
  ])('%j is a call, and is not sent', (call) => {
    expect(actionsFor(prose + call)).toEqual(['fail']);
  });
});

test.each([
  'Your refund(s) will arrive soon.',
  'Please wait (about a day), or consult our FAQ.',
  'The refund: €20.',
  'The lamp has a dimming function.',
  'Send us {"name": "Anna"} as the body.',
])('%j is sent, and with no checks nothing comes before it', (text) => {
  expect(actionsFor(text)).toEqual(['reply']);
});

test.each([
  ['```json\n{"a": {"b": 1}}\n```', { a: { b: 1 } }],
  ['First {"a": 1}, but rather {"a": "}"}. {done}', { a: '}' }],
  ['No idea.', null],
])("a judge's answer %j is read as %j", (text, expected) => {
  expect(lastJsonObjectIn(text)).toEqual(expected);
});
