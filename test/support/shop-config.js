// Pieces of configuration that several test files share. `SHOP/` stands for the shop stand-in's URL.

export const getOrder = {
  id: 'get_order',
  description: 'Look up an order.',
  parameters: { type: 'object', properties: { number: { type: 'string' } }, required: ['number'] },
  http: { url: 'SHOP/orders/{{ args.number }}', headers: { Authorization: 'Bearer ${SHOP_TOKEN}' } },
  readOnly: true,
};

export const refund = {
  id: 'refund',
  description: 'Refund an order.',
  parameters: {
    type: 'object',
    properties: { number: { type: 'string' }, amount: { type: 'number' }, customer: { type: 'string' } },
    required: ['number'],
  },
  http: { method: 'POST', url: 'SHOP/refunds' },
};

export const order = { eta: 'Tuesday', link: 'https://parcels.example/1', total: 250 };

export const tracking = {
  id: 'tracking',
  steps: [
    { ask: 'What is your order number?', expect: { pattern: '\\d{5,}' }, save: 'number' },
    { call: 'get_order', with: { number: '{{ number.value }}' }, save: 'order' },
    { reply: 'It arrives on {{ order.eta }}.' },
  ],
  onFollowUp: [{ reply: 'Here is the link: {{ order.link }}' }],
};

export const returns = {
  id: 'returns',
  steps: [
    { ask: 'Please send a photo.', expect: 'image', save: 'photo' },
    { reply: 'Got {{ photo.value }}.' },
  ],
};

export const photo = { attachments: [{ url: 'https://files.example/1.png', contentType: 'image/png' }] };

/** An agent that only says its own name. */
export const named = (id, more) => ({ id, steps: [{ reply: id }], ...more });
