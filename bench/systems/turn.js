import OpenAI from 'openai';

// The turn that the two baselines take, with the clients that Baton uses.

const model = new OpenAI({ baseURL: process.env.MODEL_URL, apiKey: 'none', maxRetries: 0 });

export const route = async () => 'assistant';

export async function answer(messages) {
  const { choices } = await model.chat.completions.create({
    model: 'stand-in',
    messages: [{ role: 'system', content: 'Help.' }, ...messages],
  });
  return choices[0].message.content;
}

export async function deliver(ticketId, text) {
  const body = JSON.stringify({ type: 'reply', ticketId, text });
  await (await fetch(process.env.DESK_URL, { method: 'POST', body })).text();
}
