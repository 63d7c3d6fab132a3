version: 1
models:
  chat:
    apiKey: ${MODEL_KEY}
    model: ${MODEL_NAME:-small}
policy:
  pauseLimit: 2d
hours: { zone: Europe/Vienna, open: { mon-fri: '09:00-17:00' } }
voice: Warm and short.
connectors:
  - { id: desk, type: webhook, url: 'https://desk.example/baton', secret: '${DESK_SECRET}' }
alerts:
  discord: ${DISCORD_URL:-}
tools:
  - id: find_booking
    parameters: { type: object, properties: { code: { type: string } }, required: [code] }
    http:
      url: https://hotel.example/bookings/{{ args.code }}
      headers: { Authorization: 'Bearer ${HOTEL_TOKEN}' }
    readOnly: true
  - id: cancel_booking
    http: { method: post, url: 'https://hotel.example/cancellations' }
    bind: { guest: '{{ ticket.customer.id }}' }
    confirm: Shall I cancel {{ args.code }}?
    preview: find_booking
    approval: preview.total > 100
agents:
  - id: reception
    createdAt: 2026-01-10
    filters: { channel: email }
    instructions: Find out what the guest needs.
    specialists: [bookings]
    handoff: { team: reception }
  - id: bookings
    trigger:
      description: Questions about a booking.
      exclusions: I want to cancel
    steps:
      - ask: What is your booking code?
        expect: { pattern: '\d{5,}' }
        save: code
      - call: find_booking
        with: { code: '{{ code.value }}' }
        save: booking
      - if: booking.paid
        then:
          - reply: See you on {{ booking.day }}.
        else:
          - handoff: { queue: billing }
    onFollowUp:
      - reply: 'Here it is: {{ booking.link }}'
workflows:
  - { id: greeting, filters: { channel: [chat] }, steps: [{ tag: greeted }] }
rules:
  - { id: vip, if: "ticket.customer.email contains '@big.example'", steps: [{ tag: vip }] }
autoTags:
  - { tag: complaint, trigger: { description: The guest is unhappy. } }
autoResolve: { after: 3d }
classic: { departments: [Support], companyInfo: We are in Vienna. }
