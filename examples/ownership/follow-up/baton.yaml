models: { embeddings: none }

tools:
  - id: get_order
    parameters: { type: object, properties: { number: { type: string } }, required: [number] }
    http: { url: 'https://shop.example/orders/{{ args.number }}' }
    readOnly: true

agents:
  - { id: general, steps: { reply: How can I help? } }
  - id: tracking
    filters: { channel: chat }
    steps:
      - { ask: What is your order number?, expect: { pattern: '\d{5,}' }, save: number }
      - { call: get_order, with: { number: '{{ number.value }}' }, save: order }
      - reply: It arrives on {{ order.eta }}.
    onFollowUp:
      - reply: 'Here is the link: {{ order.link }}'
