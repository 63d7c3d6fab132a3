agents:
  - id: cancellations
    trigger: &cancel { examples: [Please cancel my order, I want to cancel the order] }
    steps: { reply: The agent cancels it. }

workflows:
  - { id: cancellation-form, trigger: *cancel, steps: { reply: The workflow cancels it. } }
