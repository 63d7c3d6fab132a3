agents:
  appointment:
    description: The patient wants to book or move an appointment.
    examples:
      [I need an appointment, 'Can I come in on Thursday instead?', I would like to see the doctor next week]
  prescription:
    description: The patient needs a repeat prescription.
    examples: [I need a new prescription, My tablets are running out, Please renew my medication]
messages:
  appointment:
    - any free slots tomorrow morning?
    - I have to reschedule my visit
    - can I book a check-up
    - "Dear practice team,\n\nI hope you had a good holiday. Something has come up at work. Could we move my appointment to Friday?\n\nYours,\nHelen Marsh"
    - 'Hello, my name is Ravi Shah, born 4 May 1980. I would like to make an appointment with Dr Lee. Thank you.'
  prescription:
    - refill for my inhaler please
    - I'm almost out of my blood pressure pills
    - "Good morning,\nI am travelling next month. Could the doctor write me another prescription for my thyroid medicine?\nRegards, Ute"
  nobody:
    - are my blood results back
    - I need a sick note for my employer
    - do you take my insurance
    - where can I park
    - what are the side effects of ibuprofen
    - I have a new phone number
    - "Hello,\nI saw the doctor last week. I have now received a bill that I do not understand. Who can explain it?\nThanks, Bo"
    - 'Dear manager, we clean offices and surgeries. Our rates are the best in town. Reply for a quote.'
    - thanks, see you
