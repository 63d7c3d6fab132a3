agents:
  versand:
    description: Fragen dazu, wo eine Bestellung ist.
    examples:
      ['Wann kommt meine Bestellung?', 'Ist das Paket schon unterwegs?', Ich brauche die Sendungsnummer]
  retoure:
    description: Ein Artikel soll zurückgegeben oder umgetauscht werden.
    examples:
      [Ich möchte die Hose zurückgeben, 'Wie funktioniert der Umtausch?', Ich brauche ein Retourenlabel]
  gutschein:
    description: Fragen zu Gutscheinen und Rabattcodes.
    examples:
      [Mein Rabattcode geht nicht, 'Wo gebe ich den Gutschein ein?', 'Wie lange ist der Gutschein gültig?']
messages:
  versand:
    - Wo ist mein Paket? Die Bestellnummer ist 77120.
    - Meine Lieferung ist immer noch nicht da
    - Wann wird das verschickt?
    - "Guten Tag,\n\nich habe am Montag ein Kleid gekauft. Es ist für eine Hochzeit. Wann kommt das Paket an?\n\nViele Grüße\nSabine Roth"
  retoure:
    - Die Jacke ist zu klein, kann ich sie umtauschen?
    - Ich will die Schuhe zurückschicken
    - Wie mache ich eine Retoure?
    - "Hallo liebes Team,\ndanke für die schnelle Lieferung. Leider passt der Pullover nicht. Ich möchte ihn zurückgeben.\nLG Tim"
  gutschein:
    - Der Code SOMMER10 wird nicht akzeptiert
    - Kann ich zwei Gutscheine einlösen?
    - "Sehr geehrte Damen und Herren,\nich hatte Geburtstag. Nun habe ich einen Gutschein, der nicht funktioniert.\nMit freundlichen Grüßen\nR. Vogel"
  nobody:
    - Bitte stornieren Sie meinen Auftrag
    - Gibt es das Hemd auch in Blau?
    - Wie wasche ich den Mantel?
    - Ich brauche eine Rechnung
    - Ich möchte den Newsletter abbestellen
    - Wann kommt der nächste Bus?
    - "Guten Tag,\nich bin Fotografin. Ich möchte gern mit Ihnen zusammenarbeiten.\nBeste Grüße, Mia"
    - 'Hallo. Ich habe gestern bestellt. Kann ich noch auf PayPal wechseln? Danke.'
    - Danke, hat geklappt
