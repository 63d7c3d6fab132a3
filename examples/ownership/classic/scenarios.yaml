scenarios:
  - name: With no catch-all, a vague message goes to Classic AI
    steps:
      - customer: Hmm
        model: { as: classic, says: How can I help? }
        expect: { stage: classic, reply: How can I help?, state: idle }
