import { withoutSignature } from '../connectors/mail/signature.ts';

// What can be read from a text without a model: its language, and whether it is a plain yes, no or courtesy.

const MAX_DETECTION_CHARACTERS = 2000;
/**
 * Fewer words, such as a product's name or "Thank you very much", do not show that somebody has changed
 * language.
 */
const CLEAR_EVIDENCE_WORDS = 5;
const MAX_PLAIN_CHARACTERS = 200;

/** In English and German. Every word and sign of a text must be one of these, so take off a signature first. */
const PHRASES = {
  yes: 'yes|y|yeah|yep|yup|sure|of course|ok|okay|i confirm|confirm(?! please)|confirmed|go ahead|please do|do it|ja|jawohl|gerne?|einverstanden|bestätigt|passt|in ordnung|👍',
  no: 'no|n|nope|stop|nein|stopp',
  thanks:
    '(?:(?:many )?thanks|thank (?:you|u))(?: (?:very|so) much)?(?: again)?|thx|ty|cheers|(?:much )?appreciated|(?:vielen|besten|herzlichen|lieben) dank|danke(?: ?(?:schön|sehr))?|merci|🙏|(?:good ?)?bye|see you|have a (?:nice|good|great) (?:day|evening|weekend|one)|tschüss?|ciao|auf wiedersehen|(?:einen )?schönen (?:tag|abend)(?: noch)?|(?:kind |best )?regards|(?:viele |liebe )?grüße|mfg|lg',
  greeting:
    '(?:hi|hello|hey)(?: there| again| team| all)?|good (?:morning|afternoon|evening)|dear (?:sir or madam|team|support)|hallo|servus|guten (?:tag|morgen|abend)|sehr geehrte damen und herren',
  please: 'please(?: confirm)?|confirm please|bitte',
  filler:
    "and|und|great|perfect|super|cool|good|lovely|awesome|alright|got it|prima|perfekt|alles klar|(?:very|so) much|a lot|in advance|for (?:your|the) (?:help|info|quick reply)|für (?:die|ihre|deine) hilfe|that(?:'s| is| was) (?:all|it)|that (?:helps|helped|solved it)|das war'?s|you too|[😊🙂😀]",
  pointer: String.raw`see (?:the )?(?:subject|above)|as (?:per|in the) subject|siehe (?:betreff|oben)|#?\d+`,
};

type Kind = keyof typeof PHRASES;

const KINDS = ['yes', 'no', 'thanks', 'greeting', 'please', 'filler', 'pointer'] satisfies Kind[];
const NEXT_PHRASE = new RegExp(
  `(?:${KINDS.map((kind) => `(?<${kind}>${PHRASES[kind]})`).join('|')})(?: |$)`,
  'guy',
);

/** With a language that was `detected` before, it gives one only on clear evidence. */
export async function detectLanguage(
  text: string,
  detected: string | null = null,
): Promise<string | undefined> {
  const { eld } = await import('eld/extrasmall');
  const own = withoutSignature(text).slice(0, MAX_DETECTION_CHARACTERS);
  // Some scripts have no spaces between their words.
  const words = own.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}|\p{L}{2,}/gu) ?? [];
  if (detected && words.length < CLEAR_EVIDENCE_WORDS) return undefined;
  const detection = eld.detect(own);
  return detection.isReliable() ? detection.language : undefined;
}

/** A yes with nothing beside it but courtesies. */
export function isPlainYes(text: string): boolean {
  return says(text, 'yes', ['thanks', 'greeting', 'please', 'filler']);
}

export function isPlainNo(text: string): boolean {
  return says(text, 'no', ['thanks', 'greeting']);
}

export function isBareThanks(text: string): boolean {
  return says(text.replace(/^ok(?:ay)?\b/i, ''), 'thanks', ['greeting', 'filler']);
}

export function isGreeting(text: string): boolean {
  return says(text, 'greeting', []);
}

/** Whether there is more to it than courtesies, a number or "see subject". */
export function holdsRequest(text: string): boolean {
  return kindsIn(text)?.some((kind) => kind === 'yes' || kind === 'no') ?? true;
}

function says(text: string, kind: Kind, beside: Kind[]): boolean {
  const kinds = kindsIn(text) ?? [];
  return kinds.includes(kind) && kinds.every((each) => each === kind || beside.includes(each));
}

/** Null unless the whole text is made of the phrases. A question mark is none, so "ok?" is no yes. */
function kindsIn(text: string): Kind[] | null {
  const plain = text
    .toLowerCase()
    .replaceAll('’', "'")
    .replaceAll(/(?::-?\)|[\s.,!–-])+/g, ' ')
    .trim();
  if (plain.length > MAX_PLAIN_CHARACTERS) return null;
  const phrases = [...plain.matchAll(NEXT_PHRASE)];
  const isWhole = phrases.map(([phrase]) => phrase).join('') === plain;
  return isWhole ? phrases.flatMap(({ groups }) => KINDS.find((kind) => groups?.[kind]) ?? []) : null;
}
