scenarios:
  - name: An order question goes to the tracking agent, by meaning
    steps:
      - customer: Where is my order?
        expect: { stage: semantic, winner: tracking }

  - name: A vague message goes to the catch-all, before Classic AI
    steps:
      - customer: Hmm
        expect: { stage: catch_all, winner: general }
