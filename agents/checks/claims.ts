import type { Json } from '../../domain/json.ts';
import type { Call } from '../../domain/writes.ts';

// Whether a text says that something was done for the customer. The words here only sort texts: those that
// claim nothing, or plainly what the turn did, cost no model call, and the others go to the judge. So a word
// too many costs a call, and a word too few lets a claim through.

/** A text in any other language always goes to the judge. */
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];

/** For each kind of change, the words that report it, and the names of tools that make it. */
const KINDS = {
  refund: {
    done: String.raw`refunded|reimbursed|credited|repaid|paid back|\p{L}*erstattet|zurückgezahlt|\p{L}*überwiesen|gutgeschrieben|(?:rembours|crédit)ée?s?|(?:reembolsad|devuelt|devolvid|estornad|abonad)[oa]s?|reembols(?:é|ei|amos)|(?:rimborsat|accreditat)[oaie]|terugbetaald|teruggestort`,
    tool: /refund|reimburs|credit|erstatt/i,
  },
  cancel: {
    done: String.raw`cancell?ed|voided|stopped|terminated|unsubscribed|storniert|gekündigt|abgebrochen|(?:annul|résili)ée?s?|(?:cancelad|anulad)[oa]s?|cancel(?:é|ei|amos)|(?:annullat|cancellat)[oaie]|geannuleerd|opgezegd`,
    tool: /cancel|void|stop|terminat|unsubscrib|storn/i,
  },
  change: {
    done: String.raw`changed|updated|modified|corrected|amended|switched|swapped|exchanged|(?:up|down)graded|rescheduled|geändert|aktualisiert|angepasst|umgetauscht|(?:modifi|chang|échang)ée?s?|mise?s? à jour|(?:cambiad|ac?tualizad|modificad|alterad)[oa]s?|(?:modificat|aggiornat|cambiat)[oaie]|gewijzigd|aangepast|bijgewerkt`,
    tool: /chang|updat|modif|correct|amend|switch|swap|grade|reschedul|(?<![a-z])set|edit(?<!credit)/i,
  },
};

/** These also tell of everyday facts, so in English they count only as `I have …`, `has been …` or `is now …`. */
const OTHER_VERBS =
  'deleted|removed|reset|unlocked|blocked|booked|reserved|placed|ordered|created|opened|closed|issued|processed|initiated|started|submitted|arranged|scheduled|applied|added|approved|(?:de|re)?activated|extended|waived|replaced|reversed|paused|renewed|moved|set|forwarded|escalated|passed|notified';
const ADVERBS = String.raw`(?:(?:\p{L}+ly|just|now|already|also|gone ahead and|went ahead and) )*`;
const SPEAKER = String.raw`(?:i|we)(?:'ve| have)? ${ADVERBS}`;
const AMOUNT = String.raw`[€$£] ?\d+|\d+ ?(?:€|euros?|dollars?)`;
const THINGS = String.raw`refund|reimbursement|credit|voucher|money|funds|cancellation|replacement|${AMOUNT}|\p{L}*erstattung|gutschrift|geld|stornierung|remboursement|annulation|reembolso|cancelación|rimborso|terugbetaling`;

/** Claims of no known kind. */
const OTHER_CLAIMS = words(
  `${SPEAKER}(?:${OTHER_VERBS}|(?:re)?sent|e?-?mailed|shipped|made|given|gave|put|returned|transferred)`,
  `(?:(?:has|have|'s) ${ADVERBS}been|(?:is|are|'s) now) ${ADVERBS}(?:${OTHER_VERBS})`,
  `(?:i|we)(?:'ll| will|'m| am|'re| are) ${ADVERBS}(?:going to |go ahead and )?(?:refund|cancel|credit|issu|process|chang|updat)\\p{L}*`,
  `(?:${THINGS}) .{0,60}(?:on (?:its|the) way|under ?way|completed?|done|confirmed|successful|issued|processed|approved|sent|through|coming|back|will (?:arrive|appear|reach|show)|unterwegs|erfolgt|en cours|en camino|onderweg)`,
  `you(?:'ll| will| should) (?:get|receive|see) .{0,30}(?:${THINGS})`,
  'veranlasst|ausgelöst|gelöscht|zurückgesetzt|gebucht|angelegt|weitergeleitet|(?:ich|wir) (?:erstatten?|storniere|stornieren)',
  '(?:effectu|supprim|émis|réserv)ée?s?|émis|(?:procesad|processad|emitid|eliminad|tramitad)[oa]s?|(?:effettuat|emess|elaborat)[oaie]|verwerkt|verwijderd',
);
const ALL_DONE = words(
  String.raw`^\W*(?:all |it's |it is |that's |that is )?(?:done|sorted|erledigt|c'est fait|hecho|fatto|geregeld)\W*$`,
  'taken care of|all set',
);
const OWN_CLAIM = words(
  `i(?:'ve| have)? (?!already)${ADVERBS}(?:refunded|reimbursed|credited|cancell?ed)`,
  'ich habe (?!.*(?:bereits|schon|gesehen|geprüft)).{0,60}(?:erstattet|storniert)',
);

const NEGATION = words(
  String.raw`not(?! only)|no(?! (?:problem|worries))|never|nothing|none|cannot|unable|\p{L}+n't(?! worry)|nicht|kein(?! problem)\p{L}*|nichts|pas|non|niet|geen|não`,
);
const CONDITION = words(
  'if|once|when|whether|until|unless|before|as soon as|wenn|falls|sobald|ob|si|dès que|cuando|quando|zodra|indien',
);
/** What makes the word after it a possibility, an adjective, or the customer's own act. */
const NO_REPORT = new RegExp(
  String.raw`(?<!\p{L})(?:(?:can|could|may|might|must|would|to) (?:\p{L}+ )?(?:be|get)|the|an?|any|your|for|of|you(?:'ve| have)?|être|ser|essere) $`,
  'u',
);
const GENERAL_RULE = /^(?!.*\b(?:you|your|now)\b).*\bare (?:\p{L}+ )?$/u;

export interface Deeds {
  /** The writes that this turn has made, or proposes. */
  done: (Call & { result?: Json })[];
  /** A write of this turn was refused, or may not have happened. */
  hasFailed: boolean;
  /** Some write of the ticket is done, in whichever turn. */
  hasAnyDone: boolean;
  canWrite: boolean;
}

interface Claim {
  sentence: string;
  /** Matches the names of the tools that could have done it. Null when nothing tells. */
  tool: RegExp | null;
  /** `I have refunded`, which no look-up can make true. */
  isOwn: boolean;
}

/** `true` also stands for a text that claims nothing. */
export function weighClaims(
  text: string,
  language: string | null,
  deeds: Deeds,
): 'true' | 'false' | 'unsure' {
  const plain = text.toLowerCase().replaceAll('’', "'").replaceAll(/[*_]/g, '');
  const statements = plain
    .split(/(?<=[.!?])\s+|\n/)
    .map((sentence) => (sentence.trim().endsWith('?') ? sentence.replace(/[^,;:—]*$/, '') : sentence));
  const claims = statements.flatMap((sentence) => claimsIn(sentence, deeds.canWrite));
  if (!deeds.hasAnyDone && deeds.done.length === 0 && claims.some(({ isOwn }) => isOwn)) return 'false';
  if (language !== null && !LANGUAGES.includes(language.toLowerCase().split(/[-_]/)[0] ?? ''))
    return 'unsure';
  // After a failure, any words can make it sound like a success.
  if (deeds.hasFailed)
    return claims.length > 0 || (statements.some(Boolean) && !NEGATION.test(plain)) ? 'unsure' : 'true';
  return claims.every((claim) => deeds.done.some((write) => bearsOut(write, claim))) ? 'true' : 'unsure';
}

function claimsIn(sentence: string, canWrite: boolean): Claim[] {
  return sentence.split(/[,;:—] | [-–—] | but | aber /).flatMap((clause) => {
    const isSaid = (at: number): boolean =>
      !NEGATION.test(clause.slice(0, at)) && !CONDITION.test(clause.slice(0, at));
    const own = OWN_CLAIM.exec(clause);
    const isOwn = own !== null && isSaid(own.index + own[0].length);
    const reported = REPORTS.flatMap(({ done, tool }) => {
      const isReported = [...clause.matchAll(done)].some(({ 0: word, index }) => {
        const before = clause.slice(0, index);
        const isPossibility = clause.startsWith(' werden', index + word.length);
        return isSaid(index) && !NO_REPORT.test(before) && !GENERAL_RULE.test(before) && !isPossibility;
      });
      return isReported ? { sentence, tool, isOwn } : [];
    });
    const other = OTHER_CLAIMS.exec(clause);
    if (other && isSaid(other.index + other[0].length))
      return [...reported, { sentence, tool: toolNamedIn(clause), isOwn }];
    return canWrite && ALL_DONE.test(clause) ? [...reported, { sentence, tool: /./, isOwn }] : reported;
  });
}

const REPORTS = Object.values(KINDS).map(({ done, tool }) => ({ done: new RegExp(words(done), 'gu'), tool }));

/** `Your refund is on its way` can be borne out by a tool that refunds. */
function toolNamedIn(clause: string): RegExp | null {
  const [only, another] = REPORTS.filter(({ tool }) => tool.test(clause));
  return only && !another ? only.tool : null;
}

/** The tool is of the right kind, and every figure in the claim is among its arguments or in its result. */
function bearsOut({ tool, args, result = null }: Deeds['done'][number], claim: Claim): boolean {
  const figuresIn = (text: string): string[] =>
    (text.match(/\d+(?:[.,]\d+)*/g) ?? []).map((figure) =>
      figure.replace(',', '.').replace(/(\.\d*[1-9])0+$|\.0{1,2}$/, '$1'),
    );
  const known = figuresIn(JSON.stringify([args, result], null, 1));
  return (
    Boolean(claim.tool?.test(tool)) && figuresIn(claim.sentence).every((figure) => known.includes(figure))
  );
}

/** `\b` knows only ASCII letters. */
function words(...patterns: string[]): RegExp {
  return new RegExp(String.raw`(?<!\p{L})(?:${patterns.join('|')})(?!\p{L})`, 'u');
}
