import { sql } from 'kysely';
import type { Database } from './database.ts';

const WORDS_A_STATEMENT = 5000;

export interface Stemmed {
  /** The word's English and German stems. */
  stems: string[];
  /** It is a stop word in English or in German. */
  isStopWord: boolean;
}

/** Postgres has the stemmers and the lists of stop words. */
export async function stemsOf(db: Database, words: string[]): Promise<Map<string, Stemmed>> {
  const stemmed = new Map<string, Stemmed>();
  for (let start = 0; start < words.length; start += WORDS_A_STATEMENT) {
    const { rows } = await sql<{ word: string; english: string | null; german: string | null }>`
      select word, (ts_lexize('english_stem', word))[1] as english, (ts_lexize('german_stem', word))[1] as german
      from unnest(${words.slice(start, start + WORDS_A_STATEMENT)}::text[]) as word`.execute(db);
    for (const { word, english, german } of rows) {
      const stems = [...new Set([english, german])].filter((stem) => stem !== null);
      stemmed.set(word, { stems, isStopWord: !english || !german });
    }
  }
  return stemmed;
}

export async function vectorsOf(
  db: Database,
  model: string,
  hashes: string[],
): Promise<Map<string, Float32Array>> {
  const rows = await db
    .selectFrom('passage_vectors')
    // The driver parses JSON much faster than an array.
    .select(['hash', sql<number[]>`to_json(vector)`.as('vector')])
    .where('model', '=', model)
    .where(sql<boolean>`hash = any(${hashes})`)
    .execute();
  return new Map(rows.map(({ hash, vector }) => [hash, new Float32Array(vector)]));
}

export async function storeVectors(
  db: Database,
  model: string,
  rows: { hash: string; vector: number[] }[],
): Promise<void> {
  await db
    .insertInto('passage_vectors')
    .values(rows.map((row) => ({ ...row, model })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
