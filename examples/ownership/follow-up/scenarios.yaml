tools:
  get_order: { returns: { eta: Tuesday, link: 'https://parcels.example/1' } }

scenarios:
  - name: The follow-up goes to the same agent, with the earlier order data
    steps:
      - &answered
        customer: Where is order 12345?
        ticket: { channel: chat }
        expect: { owner: tracking, state: follow_up, call: get_order, reply: It arrives on Tuesday. }
      - customer: Do you have a link?
        expect:
          stage: existing
          winner: tracking
          call: []
          reply: 'Here is the link: https://parcels.example/1'

  - name: After a teammate reply, the next message is routed afresh
    steps:
      - *answered
      - teammate: I am on it.
      - customer: Any news?
        expect: { stage: catch_all, winner: general }

  - name: After 31 days, the next message is routed afresh
    steps:
      - *answered
      - pass: 29d
        expect: { state: follow_up }
      - pass: 2d
        expect: { state: idle, owner: null }
      - customer: Hello again
        expect: { stage: catch_all, winner: general }
