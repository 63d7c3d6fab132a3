scenarios:
  - name: Exact filters go before meaning, and the newer of two wins
    steps:
      - customer: Ich möchte bitte mein Geld für die Bestellung zurück
        ticket: { channel: Email, team: Returns }
        expect: { stage: exact, winner: newer }
