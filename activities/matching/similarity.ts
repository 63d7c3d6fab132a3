import { MAX_EMBEDDED_CHARS, type Embedder } from './caching-embedder.ts';
import { dot } from './vectors.ts';

/** A text as it is compared: by meaning, and by spelling, which catches product names and typos. */
export interface Phrase {
  text: string;
  /** The text without letter case and punctuation. */
  wording: string;
  vector: Float32Array;
  trigrams: Set<string>;
}

/** About 0 for unrelated texts and 1 for the same text, whatever the model. */
export type Similarity = (a: Phrase, b: Phrase) => number;

const SPELLING_WEIGHT = 0.2;

export async function toPhrases(embedder: Embedder, texts: string[]): Promise<Phrase[]> {
  const vectors = await embedder.embed(texts.map(withoutReferences));
  return vectors.map((vector, index) => {
    const text = texts[index] ?? '';
    const start = withoutReferences(text).normalize('NFKC').toLowerCase();
    const words = start.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    return { text, wording: words.join(' ') || start, vector, trigrams: new Set(words.flatMap(trigramsOf)) };
  });
}

/** Models put the cosine of unrelated texts anywhere from 0 to 0.8. This moves it to 0. */
export function calibrate(unrelated: Phrase[]): Similarity {
  const cosines = unrelated.flatMap((a, index) =>
    unrelated.slice(0, index).map((b) => dot(a.vector, b.vector)),
  );
  const floor = cosines.reduce((sum, cosine) => sum + cosine, 0) / cosines.length;
  // A model that gives every text the same vector has a range of nothing but rounding errors.
  const range = Math.max(1 - floor, 0.01);
  return (a, b) =>
    ((1 - SPELLING_WEIGHT) * (dot(a.vector, b.vector) - floor)) / range +
    SPELLING_WEIGHT * overlap(a.trigrams, b.trigrams);
}

/** An order number says nothing about the topic, yet makes up half the tokens of a short message. */
function withoutReferences(text: string): string {
  return text
    .trim()
    .slice(0, MAX_EMBEDDED_CHARS)
    .replaceAll(/ #?\d{5,}\b/g, '');
}

function trigramsOf(word: string): string[] {
  return Array.from({ length: word.length }, (_, start) => ` ${word} `.slice(start, start + 3));
}

function overlap(a: Set<string>, b: Set<string>): number {
  if (a.size > b.size) return overlap(b, a);
  let shared = 0;
  for (const trigram of a) if (b.has(trigram)) shared++;
  return shared && shared / Math.sqrt(a.size * b.size);
}
