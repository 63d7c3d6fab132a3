/** Who wrote a text. A vector of a customer's text must not be kept anywhere that erasure does not reach. */
export type Source = 'customer' | 'configuration';

/** Where vectors come from. Its errors are shown to teammates, so they hold no text and no secret. */
export interface EmbeddingModel {
  /** The most texts that one call of `embed` takes. */
  readonly batchSize: number;
  /** One vector for each text, in order, of any length. */
  embed(texts: string[], source: Source): Promise<Float32Array[]>;
  close(): Promise<void>;
}

/** Of two unit vectors, this is their cosine. */
export function dot(a: Float32Array, b: Float32Array): number {
  const { length } = a;
  let sum = 0;
  let i = 0;
  // A turn of the loop costs more than its arithmetic, so each takes four products.
  for (; i + 3 < length; i += 4) {
    sum += (a[i] ?? 0) * (b[i] ?? 0);
    sum += (a[i + 1] ?? 0) * (b[i + 1] ?? 0);
    sum += (a[i + 2] ?? 0) * (b[i + 2] ?? 0);
    sum += (a[i + 3] ?? 0) * (b[i + 3] ?? 0);
  }
  for (; i < length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

/** A vector of zeros has no direction and stays as it is, so that it is similar to nothing. */
export function toUnit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

export function centre(vectors: Float32Array[]): Float32Array {
  const sum = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) {
    for (let i = 0; i < sum.length; i++) sum[i] = (sum[i] ?? 0) + (vector[i] ?? 0);
  }
  return sum.map((value) => value / vectors.length);
}
