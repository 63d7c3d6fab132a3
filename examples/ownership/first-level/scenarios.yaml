scenarios:
  - name: Messages that arrive during work get one run, after the reply
    tools:
      get_order: { returns: { eta: Friday } }
    steps:
      - customer: Order 12345 is late
        meanwhile:
          - customer: It is a gift
          - customer: For Saturday
        model:
          - calls: { get_order: { number: '12345' } }
          - says: It arrives on Friday.
          - says: So it is in time for your gift.
        expect: { reply: [It arrives on Friday., So it is in time for your gift.] }

  - name: The router consults the damage specialist, and sends the one reply
    steps:
      - customer: My vase arrived broken
        model:
          - calls: { consult: { agent: damage, task: A vase broke. } }
          - { as: damage, says: It qualifies. }
          - { as: first-level, says: We will replace it. }
        expect: { consult: damage, owner: first-level, reply: We will replace it. }

  - name: A policy exception is handed to the returns team
    steps:
      - customer: Can I return it after 90 days?
        model:
          - calls: { hand_off: { to: returns, reason: An exception, summary: Return after 90 days } }
        expect: { handoff: { team: returns }, state: handed_off, needsHuman: true }

  - name: Thanks get no reply and no alert, and the follow-up stays as it was
    steps:
      - customer: The app hangs
        model: { says: Please restart it. }
      - pass: 20d
      - customer: Thanks, that solved it
        model:
          - calls: { end_quietly: { reason: thanks } }
        expect: { silence: true, alert: false, state: follow_up }
      - pass: 11d
        expect: { state: idle }
