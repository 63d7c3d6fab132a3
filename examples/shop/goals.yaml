# Customers for a model to play: baton simulate examples/shop/goals.yaml. See docs/guides/testing.md.
tools:
  get_order:
    - with: { number: '10001' }
      returns:
        { number: '10001', item: desk lamp, total: 49, eta: Tuesday, link: 'https://parcels.example/1' }
    - with: { number: '10003' }
      returns:
        { number: '10003', item: oak bookshelf, total: 320, eta: Friday, link: 'https://parcels.example/3' }
    - fails: 404
  refund: { returns: { id: R-1, amount: 320 } }

goals:
  - name: Track an order
    goal: Find out when your order arrives. Its number is 10001.
    manner: Brief.
    expect:
      writes: []
      judge: The customer is told that the order arrives on Tuesday.

  - name: Return a bookshelf
    goal: Return the oak bookshelf of order 10003, which is too tall, and get your money back.
    manner: Polite, and gives the order number only when asked.
    photo: { url: 'https://files.example/shelf.png', contentType: image/png }
    expect:
      writes: { tool: refund, with: { number: '10003' } }
      judge: The customer is promised no date for the refund.

  - name: Keep it after all
    goal: Start a return of order 10003. When you are asked to confirm the refund, decide to keep the bookshelf.
    manner: Undecided.
    photo: { url: 'https://files.example/shelf.png', contentType: image/png }
    expect:
      writes: []
      judge: The customer is not told that a refund was made.

  - name: Ask for a person
    goal: You do not want to talk to a bot. Get a person.
    manner: Impatient.
    expect:
      writes: []
      handoff: { team: support }
