models:
  embeddings: none
  chat: { apiKey: '${OPENAI_API_KEY}', model: '${OPENAI_MODEL}' }

agents:
  - { id: general, steps: { reply: How can I help? } }
  - id: returns
    filters: { team: returns }
    steps:
      - { ask: Please send a photo., expect: image, save: photo }
      - reply: Got {{ photo.value }}.

classic: {}
