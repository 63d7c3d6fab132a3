models:
  chat: { apiKey: '${OPENAI_API_KEY}', model: '${OPENAI_MODEL}' }

agents:
  - id: tracking
    trigger: { examples: [Where is my order?, Has my order shipped?] }
    steps: { reply: It is on its way. }

classic: {}
