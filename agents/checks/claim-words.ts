// The words in which a change is reported. They only sort texts for the judge, so a word too many costs a model
// call and a word too few lets a claim through. English and German are therefore matched by their grammar, and
// what is listed is what is harmless.

export const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];

/** For each kind of change, the words that report it, and the names of tools that make it. */
export const KINDS = [
  {
    done: words(
      String.raw`refunded|reimbursed|credited|repaid|paid back|\p{L}*erstattet|zurückgezahlt|\p{L}*überwiesen|gutgeschrieben`,
      '(?:rembours|crédit)ée?s?|(?:reembolsad|devuelt|devolvid|estornad|abonad)[oa]s?|reembols(?:é|ei|amos)',
      '(?:rimborsat|accreditat)[oaie]|terugbetaald|teruggestort',
    ),
    tool: /refund|reimburs|credit|erstatt/i,
  },
  {
    done: words(
      'cancell?ed|voided|stopped|terminated|unsubscribed|storniert|gekündigt|abgebrochen|(?:annul|résili)ée?s?',
      '(?:cancelad|anulad)[oa]s?|cancel(?:é|ei|amos)|(?:annullat|cancellat)[oaie]|geannuleerd|opgezegd',
    ),
    tool: /cancel|void|stop|terminat|unsubscrib|storn/i,
  },
  {
    done: words(
      'changed|updated|modified|corrected|amended|switched|swapped|exchanged|(?:up|down)graded|rescheduled',
      'geändert|aktualisiert|angepasst|umgetauscht|(?:modifi|chang|échang)ée?s?|mise?s? à jour',
      '(?:cambiad|ac?tualizad|modificad|alterad)[oa]s?|(?:modificat|aggiornat|cambiat)[oaie]|gewijzigd|aangepast|bijgewerkt',
    ),
    tool: /chang|updat|modif|correct|amend|switch|swap|grade|reschedul|(?<![a-z])set|edit(?<!credit)/i,
  },
];

/** A tool for one of these does not bear out a claim about another. */
export const OBJECTS = /order|subscription|account|address|booking|password|membership|invoice/gi;

const ADVERBS = String.raw`(?:(?:\p{L}+ly|just|now|already|also|not|yet|gone ahead and|went ahead and) )*`;
const IRREGULAR =
  'sent|resent|made|given|gave|put|set|reset|paid|taken|took|done|got|gotten|frozen|withdrawn';
/** What an agent does by reading. */
const READING =
  '(?:double-)?checked|looked|reviewed|verified|received|noticed|searched|asked|tried|need|needed|attached|included|mentioned|located|wanted|apologi[sz]ed|missed|compared|listed|explained';
/** What happens to any order without an agent. */
const EVERYDAY =
  'shipped|delivered|dispatched|sent|placed|ordered|paid|delayed|received|packed|scanned|picked|damaged|expected|estimated|located|signed|charged|billed|based|made|used|prepared|included|required|limited|covered|pleased|held';
const GERMAN_EVERYDAY = String.raw`(?:über|ge)prüft|gefunden|nachge\p{L}+|gesehen|verstanden|(?:er|ent)halten|versendet|versandt|verschickt|\p{L}*geliefert|zugestellt|bestellt|bezahlt|aufgegeben|angekommen|eingegangen|beschädigt|verspätet|geplant|erwartet|verlassen|übergeben|bereit|bekannt|geöffnet|gedauert|geschrieben`;
const participle = (harmless: string): string =>
  String.raw`(?!(?:${harmless})(?!\p{L}))(?:\p{L}{2,}ed|${IRREGULAR})`;
const GERMAN_PARTICIPLE = String.raw`(?!(?:${GERMAN_EVERYDAY})(?!\p{L}))(?:\p{L}*ge\p{L}{2,}(?:t|en)|\p{L}+iert|(?:be|er|ver|ent|hinter|über)\p{L}{2,}t)(?= worden| und |\W*$)`;
export const AMOUNT = String.raw`[€$£] ?\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)* ?(?:€|euros?|dollars?)`;
const THINGS = String.raw`refund|reimbursement|credit|voucher|money|funds|amount|cancellation|replacement|new one|label|${AMOUNT}|\p{L}*erstattung|gutschrift|gutschein|geld|betrag|ersatz|stornierung|remboursement|annulation|reembolso|cancelación|rimborso|terugbetaling`;

/** Reports of any kind of change. */
export const REPORT = words(
  `(?:i|we)(?:'ve| have|'d)? ${ADVERBS}${participle(READING)}`,
  `(?:been|being|was|were|will be|(?:is|are|'s) now|your .{1,30} (?:is|are)) ${ADVERBS}${participle(EVERYDAY)}`,
  `(?:i|we)(?:'ll| will|'m| am|'re| are) ${ADVERBS}(?:going to |go ahead and )?(?:refund|cancel|credit|issu|process|chang|updat|send|resend|ship|arrang|reimburs)\\p{L}*`,
  `(?:${THINGS}) .{0,60}(?:on (?:its|the) way|under ?way|in progress|completed?|done|sorted|successful|sent|through|coming|back|heading|will (?:arrive|appear|reach|show|land)|unterwegs|erfolgt|erfolgreich|wieder auf|en cours|en camino|onderweg)`,
  `you(?:'ll| will| should) (?:get|receive|see) .{0,30}(?:${THINGS})|(?:expect|erhalten|bekommen) .{0,30}(?:${THINGS})`,
  `your new .{1,30} is|will now (?:go|ship)|no longer (?:be )?(?:charged|billed|active)|(?:is|was) successful|ihre neue\\p{L}* .{1,30} (?:ist|lautet)`,
  `(?:habe|haben|wurden?|ist|sind|wird) (?:.{0,80} )?${GERMAN_PARTICIPLE}|(?:ich|wir) (?:erstatten?|stornieren?|senden?|schicken?)`,
  '(?:effectu|supprim|réserv|trait|enregistr)ée?s?|émis|(?:procesad|processad|emitid|eliminad|tramitad)[oa]s?',
  '(?:effettuat|emess|elaborat)[oaie]|verwerkt|verwijderd',
);

export const ALL_DONE = words(
  String.raw`^\W*(?:all |it's |it is |that's |that is |alles )?(?:done|sorted|erledigt|c'est fait|hecho|fatto|geregeld)\W*$`,
  'taken care of|all set',
);

/** No look-up can make these true. */
export const OWN_DEED = words(
  `i(?:'ve| have)? (?!already)${ADVERBS}(?:refunded|reimbursed|credited|cancell?ed)(?! nothing)`,
  'ich habe (?!.* (?:bereits|schon|und|ist|wurde|dass) ).{0,60}(?:erstattet|storniert)',
);

/** These are tested on what comes before the verb. */
export const DENIED =
  /(?<!\p{L})(?:(?:not|cannot|never|\p{L}+n't|nicht|pas|non|niet|não) (?:(?:yet|been|be|being|\p{L}+ly|mehr|été|stat[oa]|foi) )*|(?:no|nothing|none|nichts|kein\p{L}*) (?:(?!problem|worries|longer|i |i'|we |we')\S+ ){0,3})$/u;
export const SUPPOSED = words(
  'if|once|when|whether|until|unless|before|as soon as|wenn|falls|sobald|ob|si|dès que|cuando|quando|zodra|indien',
);
/** It makes the verb a possibility, an adjective, or the customer's own act. */
export const NO_REPORT =
  /(?<!\p{L})(?:(?:can|could|may|might|must|would|to) (?:\p{L}+ )?(?:be|get)|the|an?|any|your|for|of|you(?:'ve| have)?|être|ser|essere) $/u;

/** A clause that says how things always are, and does not address the customer. */
export const GENERAL_RULE =
  /^(?!.*(?<!\p{L})(?:your?|now|\d{4,}|sie|ihnen|ihre?[mnrs]?|jetzt)(?!\p{L}))(?:(?!both|all|the|these|those|they)\p{L}.* (?:are|werden) |.* (?:is|are|wird) .* (?:every|within|usually|innerhalb) )/u;

export const QUESTION = words(
  String.raw`^\W*(?:is|are|was|were|has|have|do|does|did|can|could|shall|should|would|may|what|which|when|where|why|how|ist|wurde|haben|soll|welche\p{L}*|wann|wie)`,
  '(?:is|are) there|(?:do|would|could|can) you|(?:can|shall|may|should) i|anything else|(?:kann|soll) ich|gibt es|möchten',
);

export const ADMITS_FAILURE = words(
  "(?:could|can|did|was|were)(?: ?not|n't)|can't|unable|not possible|failed|refused|declined",
  String.raw`leider|konnte\p{L}* .{0,60}nicht|nicht möglich|fehlgeschlagen`,
);

/** `\b` knows only ASCII letters. */
function words(...patterns: string[]): RegExp {
  return new RegExp(String.raw`(?<!\p{L})(?:${patterns.join('|')})(?!\p{L})`, 'u');
}
