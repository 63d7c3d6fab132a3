import { withoutSignature } from '../connectors/mail/signature.ts';

const MAX_DETECTION_CHARACTERS = 2000;
/**
 * Fewer words, such as a product's name or "Thank you very much", do not show that somebody has changed
 * language.
 */
const CLEAR_EVIDENCE_WORDS = 5;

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
