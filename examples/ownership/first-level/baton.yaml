models:
  embeddings: none
  chat: { apiKey: '${OPENAI_API_KEY}', model: '${OPENAI_MODEL}' }

tools:
  - id: get_order
    parameters: { type: object, properties: { number: { type: string } }, required: [number] }
    http: { url: 'https://shop.example/orders/{{ args.number }}' }
    readOnly: true

agents:
  - id: first-level
    instructions: Find out what the customer needs. Hand exceptions to the returns team.
    tools: get_order
    specialists: damage
    handoff: [{ team: support }, { team: returns }]
  - id: damage
    consultOnly: true
    trigger: { description: An item arrived broken. }
    instructions: Say whether the damage qualifies for a replacement.
