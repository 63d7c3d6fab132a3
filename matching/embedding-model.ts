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
