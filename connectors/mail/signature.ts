// Where a message ends and its writer's details begin. A line is cut only if it looks like such details,
// so that an afterthought under a sign-off stays.

const MAX_SIGNATURE_LINES = 40;
const MAX_LINE_CHARACTERS = 160;

const SIGN_OFF =
  /^(?:-{2,}|_{3,}|(?:(?:(?:many )?thanks|thank you|(?:vielen )?danke?)(?: and| und| &|,)? )?(?:(?:with )?(?:(?:kind|best|warm)(?:est)? )?(?:regards|wishes)|(?:yours )?(?:sincerely|faithfully)|yours truly|all the best|(?:mit )?(?:(?:freundlich|best|viel|lieb|herzlich|schön)e[nmr]? )?gr(?:ü|ue|u)(?:ß|ss)(?:en?)?|mfg|lg|vg)|best|cheers|(?:many )?thanks(?: in advance)?|thank you|(?:vielen )?danke?(?: im voraus)?)[\s,.!]*$/i;
const SENT_FROM =
  /^(?:(?:this (?:message|mail) was )?sent (?:from|with|via|using) (?:my )?|get outlook for |(?:diese nachricht wurde )?(?:von|mit) (?:meinem|der|outlook) .{2,60} gesendet|gesendet (?:von|mit) )[^?]{0,50}$/i;
const DEVICE = /phone|pad\b|mobil|android|galaxy|samsung|pixel|mail|outlook|tablet|handy|ios\b|blackberry/i;
const FOOTER =
  /\b(?:this (?:e-?mail|message)\b.{0,80}\b(?:confidential|privileged|intended (?:only|solely|for))|(?:not|are) the intended recipient|diese (?:e-?mail|nachricht)\b.{0,80}\bvertraulich|registered (?:office|in england)|before printing|sitz der gesellschaft|amtsgericht|registergericht|geschäftsführ(?:er|ung)\s*:|ust-?id|hrb ?\d)/i;
const PLACE = /(?:^|[,|·•] *)(?:[A-Z]{1,2}-)?\d{4,5} \p{Lu}\p{Ll}{2}|\p{L}, [A-Z]{2} \d{5}\b/u;
const CONTACT =
  /^(?:tel|phone|mob|fax|cell|[tmf][.:])\D{0,12}[+(\d]|^\+\d[\d ()/-]{6,}$|^(?:\S+: *)?(?:\S+@\S+|www\.\S+)$/i;
const MEANT_FOR_US =
  /\?|^p\.? ?s\b|^#?\d{1,8}$|#\w|\b(?:orders?|invoice|bestell\w*|auftrag\w*|rechnung\w*|but|not|no|don.?t|only|unless|if|except|stop|wait|cancel|keep|instead|please|aber|nicht|nein|nur|außer|wenn|falls|kein\w*|stopp|bitte)\b(?!\. ?\d)|\b(?:order|bestell\w*) n[or]\b/i;
const JOINING_WORDS = /^(?:of|and|the|at|for|und|für|von|van|der|de|am|an|im|bei)$/;

/** The message without its sign-off, signature and footers. It may be empty. */
export function withoutSignature(text: string): string {
  const lines = withoutFooters(text)
    .split('\n')
    .map((line) => line.trim());
  const firstWritten = lines.findIndex(Boolean);
  const earliest = Math.max(firstWritten + 1, lines.length - MAX_SIGNATURE_LINES);
  const signOff = lines.findIndex((line, index) => index >= earliest && SIGN_OFF.test(line));
  const start = signOff === -1 ? startOfDetails(lines, earliest) : signOff;
  return lines
    .filter((line, index) => index < start || !(SIGN_OFF.test(line) || isDetail(line)))
    .join('\n')
    .trim();
}

/** A line of up to three capitalised words, and no more. */
export function isName(line: string): boolean {
  return /^(?:-+ ?)?\p{Lu}[\p{L}.'-]*(?: \p{Lu}[\p{L}.'-]*){0,2}$/u.test(line) && isDetail(line);
}

function withoutFooters(text: string): string {
  const isSentFrom = (line: string): boolean => SENT_FROM.test(line.trim()) && DEVICE.test(line);
  return text
    .replaceAll('\r\n', '\n')
    .split(/\n[ \t]*\n/)
    .map((paragraph, index) => {
      const lines = paragraph.split('\n').filter((line) => !isSentFrom(line));
      const footer = index === 0 ? -1 : lines.findIndex((line) => FOOTER.test(line));
      return lines.slice(0, footer === -1 ? undefined : footer).join('\n');
    })
    .join('\n\n');
}

/**
 * Where a signature without a sign-off starts. It is recognised by a postal address or contact details,
 * unless the text before announces them, as in "My new address is:".
 */
function startOfDetails(lines: string[], earliest: number): number {
  const start = Math.max(earliest, lines.findLastIndex((line) => !isDetail(line)) + 1);
  const details = lines.slice(start).filter(Boolean);
  const isAnnounced = /:$|\b(?:address|adresse|anschrift|is|ist|lautet)\W*$/i.test(
    lines.slice(0, start).findLast(Boolean) ?? '',
  );
  const isSignature =
    details.some((line) => PLACE.test(line) || CONTACT.test(line)) &&
    (details.length > 1 || /[,|·•]/.test(details.join()));
  return isSignature && !isAnnounced ? start : lines.length;
}

/** Whether a line could be part of a signature: contact details, or few ordinary words and no request. */
function isDetail(line: string): boolean {
  if (line.length > MAX_LINE_CHARACTERS) return false;
  if (CONTACT.test(line)) return true;
  const ordinaryWords = line
    .split(' ')
    .filter((word) => /^\p{Ll}+[.,!]?$/u.test(word) && !JOINING_WORDS.test(word));
  return !MEANT_FOR_US.test(line) && ordinaryWords.length < 2;
}
