import { sql } from 'kysely';
import type { Database } from './database.ts';

const VECTORS_A_STATEMENT = 500;

/** What one embedding model has made of some reviews. */
export interface ReviewVectors {
  model: string;
  vectors: Float32Array[];
}

export async function reviewVectors(
  db: Database,
  model: string,
  ids: number[],
): Promise<Map<number, Float32Array>> {
  const rows = await db
    .selectFrom('review_vectors')
    .select(['review_id', 'vector'])
    .where('model', '=', model)
    .where(sql<boolean>`review_id = any(${ids})`)
    .execute();
  return new Map(rows.map((row) => [row.review_id, new Float32Array(Uint8Array.from(row.vector).buffer)]));
}

/** `vectors` are in the order of `ids`. A review that has been undone meanwhile gets none. */
export async function storeReviewVectors(
  db: Database,
  ids: number[],
  { model, vectors }: ReviewVectors,
): Promise<void> {
  const bytes = vectors.map((vector) => Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength));
  for (let start = 0; start < ids.length; start += VECTORS_A_STATEMENT) {
    const end = start + VECTORS_A_STATEMENT;
    await sql`
      insert into review_vectors (review_id, model, vector)
      select id, ${model}, vector
      from unnest(${ids.slice(start, end)}::int[], ${bytes.slice(start, end)}::bytea[]) as given (id, vector)
      join reviews using (id)
      on conflict do nothing`.execute(db);
  }
}
