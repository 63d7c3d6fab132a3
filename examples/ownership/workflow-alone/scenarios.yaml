scenarios:
  - name: When only the workflow matches, it takes the message
    steps:
      - customer: Please cancel my order
        expect: { stage: workflow, winner: cancellation-form, reply: The workflow cancels it., state: idle }
