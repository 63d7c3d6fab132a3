agents:
  - id: invoices
    trigger: { examples: [Can I have an invoice?, Send me a receipt] }
    steps: { reply: Here is your invoice. }

workflows:
  - id: cancellation-form
    trigger: { examples: [Please cancel my order, I want to cancel the order] }
    steps: { reply: The workflow cancels it. }
