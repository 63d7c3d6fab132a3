import { z } from 'zod';
import { RemoteError } from '../plumbing/http.ts';
import { type Endpoint, post } from '../plumbing/openai.ts';
import type { EmbeddingModel } from './vectors.ts';

export const EMBEDDINGS_SERVICE = 'The embeddings endpoint';
const REQUEST_TIMEOUT_MS = 15_000;

const answerSchema = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1) })),
});

/** An OpenAI-compatible embeddings endpoint. */
export class RemoteModel implements EmbeddingModel {
  /** The most that Hugging Face's text-embeddings-inference takes by default. */
  readonly batchSize = 32;
  readonly #endpoint: Endpoint & { model: string };
  readonly #closed = new AbortController();

  constructor(endpoint: Endpoint & { model: string }) {
    this.#endpoint = endpoint;
  }

  async embed(texts: string[]): Promise<Float32Array[]> {
    const data = await post(this.#endpoint, {
      service: EMBEDDINGS_SERVICE,
      path: '/embeddings',
      body: { model: this.#endpoint.model, input: texts, encoding_format: 'float' },
      timeoutMs: REQUEST_TIMEOUT_MS,
      signal: this.#closed.signal,
      read: (body) => answerSchema.safeParse(body).data?.data ?? null,
    }).catch((error: unknown) => {
      if (error instanceof RemoteError) throw error;
      throw RemoteError.saying(`${EMBEDDINGS_SERVICE} is no longer in use`, { lasting: false });
    });
    if (data.length !== texts.length)
      throw RemoteError.saying(`${EMBEDDINGS_SERVICE} did not give one vector for each text`, {
        lasting: true,
      });
    return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => Float32Array.from(embedding));
  }

  async close(): Promise<void> {
    this.#closed.abort();
  }
}
