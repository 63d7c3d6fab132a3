agents:
  delivery:
    description: The customer asks where a shipment is.
    examples: ['When does my order arrive?', 'Has it left the warehouse?', I have not received my delivery]
  repair:
    description: The customer wants a bicycle repaired or serviced.
    examples: [My gears keep slipping, I would like to book a service, 'Can you fix a flat tyre?']
  sizing:
    description: Advice on the right frame size.
    examples: ['Which size should I get?', 'I am 180 cm, is medium too small?', 'Do you have a size chart?']
  returns:
    description: Returning or exchanging a purchase.
    examples: [I want to return the helmet, 'Can I swap this for another one?', 'How do I get a refund?']
messages:
  delivery:
    - where's my stuff, I ordered ten days ago
    - Is my parcel on its way? Order 88213.
    - the courier never showed up with my package
    - "Hi all,\n\nI bought a saddle last Monday. It is a present for my brother. When will it be delivered?\n\nThanks,\nNora"
    - 'Good afternoon. This is Sam Whitlock, customer 40412. Has my order been shipped? Many thanks.'
  repair:
    - my brakes squeak, can you take a look
    - the chain keeps falling off
    - need a tune-up before the summer
    - "Hello,\n\nI commute every day. Yesterday I got a puncture in the rear wheel. Could you repair it this week?\n\nBest,\nFemi\nSent from my phone"
  sizing:
    - what frame fits someone who is 5 foot 4
    - should I go for L or XL?
    - "Dear shop,\nmy daughter turns nine soon. She is 135 cm tall. What size of bike does she need?\nKind regards, Paula"
  returns:
    - I'd like to send the gloves back
    - can I exchange the lock for a different model
    - "Hi,\n\nthe lights arrived on Tuesday, thank you. They are not what I expected. I would like to return them for a refund.\n\nLiam"
  nobody:
    - Do you rent bikes by the day?
    - Please cancel order 88213
    - Can I pay in instalments?
    - my bike was stolen, I need the receipt for the insurance
    - what time do you close on Saturday
    - do you sell child seats
    - Which route would you suggest along the river?
    - how big is Canada
    - "Hello,\nour club is holding a race in June. Would you like to sponsor it?\nBest wishes, Ola"
    - 'Hi. I got my order today. The bike is fantastic! Thank you all.'
    - "Hi,\nI ordered a pump an hour ago. I forgot to enter my voucher. Can you still apply it?\nThanks"
    - I have a question
