agents:
  - id: newer
    createdAt: 2026-02-01
    filters: &german-returns { channel: email, language: de, team: returns }
    steps: { reply: Wir kümmern uns darum. }
  - { id: older, createdAt: 2026-01-01, filters: *german-returns, steps: { reply: Einen Moment bitte. } }
  - id: refunds
    trigger: { examples: Ich möchte bitte mein Geld für die Bestellung zurück }
    steps: { reply: Wir erstatten den Betrag. }
