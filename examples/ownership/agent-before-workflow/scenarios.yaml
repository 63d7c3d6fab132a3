scenarios:
  - name: When both match, the agent wins and the workflow never starts
    steps:
      - customer: Please cancel my order
        expect: { stage: semantic, winner: cancellations, reply: The agent cancels it. }
