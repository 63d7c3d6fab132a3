/** A model may ask in a plain reply, with a signature below, so a question counts anywhere near the end. */
const QUESTION = /[^.!?？؟\n]{1,300}(?:\?(?![\p{L}\p{N}])|[？؟])/gu;
/** "Anything else?" waits for no answer. */
const OFFER =
  /(any|some)thing (else|more)|(further|other) (questions?|help|assistance)|(does|did) (that|this) help|sonst noch|noch (etwas|weiter|fragen)|weitere fragen/i;
const MAX_CLOSING_CHARACTERS = 600;

export function isQuestion(reply: string): boolean {
  return (
    reply
      .slice(-MAX_CLOSING_CHARACTERS)
      .match(QUESTION)
      ?.some((question) => !OFFER.test(question)) ?? false
  );
}
