import OpenAI from 'openai';

// The turn that the baselines take, with the clients that Baton uses.

const model = new OpenAI({ baseURL: process.env.MODEL_URL, apiKey: 'none', maxRetries: 0 });

export const route = async () => 'assistant';

const GET_ORDER = {
  name: 'get_order',
  parameters: { type: 'object', properties: { number: { type: 'string' } }, required: ['number'] },
};

async function complete(messages, tools) {
  const { choices } = await model.chat.completions.create({
    model: 'stand-in',
    messages: [{ role: 'system', content: 'Help.' }, ...messages],
    tools,
  });
  return choices[0].message;
}

export const answer = async (messages) => (await complete(messages)).content;

export const chooseStep = (messages) => complete(messages, [{ type: 'function', function: GET_ORDER }]);

export const getOrder = async ({ number }) =>
  (await fetch(`${process.env.SHOP_URL}/orders/${number}`)).text();

export async function deliver(ticketId, text) {
  const body = JSON.stringify({ type: 'reply', ticketId, text });
  await (await fetch(process.env.DESK_URL, { method: 'POST', body })).text();
}
