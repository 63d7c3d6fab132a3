agents:
  outage:
    description: The internet connection is down.
    examples: [I have no internet, The connection keeps dropping, The router shows a red light]
  speed:
    description: The connection is slow.
    examples: [My internet is very slow, Videos keep buffering, I only get 10 Mbit instead of 100]
  bill:
    description: Questions about a bill.
    examples:
      ['Why is my bill so high?', I need a copy of my last invoice, There is a charge I do not recognise]
  moving:
    description: The customer is moving house.
    examples:
      [
        I am moving next month,
        'Can I take my contract to a new flat?',
        Please transfer my line to my new address,
      ]
  cancel:
    description: The customer wants to end the contract.
    examples: [I want to cancel, Please terminate my contract, 'What is my notice period?']
  wifi-password:
    description: Finding or changing the Wi-Fi password.
    examples:
      ['What is my Wi-Fi password?', 'How do I change the wireless key?', I forgot the network password]
messages:
  outage:
    - we've been offline since last night
    - internet not working
    - "Hello,\n\nI work from home. Since nine this morning the connection has been completely dead. I have restarted everything twice.\n\nRegards,\nAmir"
  speed:
    - downloads take forever
    - speed test shows a fraction of what I pay for
    - 'Hi there. Customer number 5521907. In the evenings everything loads really slowly. Can you check? Cheers'
  bill:
    - you took 20 euros more than usual
    - what is this extra fee on my statement
    - "Dear Sir or Madam,\n\nI am doing my taxes. Please send me the invoice for January.\n\nYours faithfully,\nC. Duarte"
  moving:
    - we're relocating to Leeds in April
    - "Hi,\ngood news, we bought a house! We move in on 1 June. How do we get our line moved there?\nJo and Pat"
  cancel:
    - I'm switching provider, end my subscription
    - "To whom it may concern,\n\nI have been a customer for six years. I hereby cancel my contract at the earliest date. Please confirm in writing.\n\nE. Novak"
  wifi-password:
    - where do I find the wifi key
    - I want to set a new password for my wlan
  nobody:
    - do you offer TV packages
    - I forgot the password for my email
    - when is the technician coming
    - can I get a static IP address
    - I want to add a mobile SIM
    - my washing machine is very slow
    - "Hello,\nyour van is blocking my driveway. Please have it moved.\nMrs Grant"
    - 'Hi. I have been with you for years. Is there a loyalty discount? Thanks.'
    - I am away until 3 May and will answer your mail afterwards.
    - hello?
