scenarios:
  - name: A photo with no text resumes the waiting agent, and nobody else
    steps:
      - &waiting
        customer: I want to return this.
        ticket: { team: returns }
        expect: { owner: returns, pause: customer, reply: Please send a photo. }
      - customer:
        attachments: &photo { url: 'https://files.example/1.png', contentType: image/png }
        expect: &resumed { stage: existing, winner: returns, reply: Got https://files.example/1.png. }

  - name: After a teammate reply, the photo meets silence
    steps:
      - *waiting
      - teammate: I will take this one.
      - customer:
        attachments: *photo
        expect: { silence: true, state: taken_over, stage: blocked, needsHuman: true }

  - name: Assigning the ticket to a person stops nothing
    steps:
      - *waiting
      - update: { assignee: sam }
      - customer:
        attachments: *photo
        expect: *resumed
