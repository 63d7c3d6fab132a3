// The entry of the thread that runs a local model. Any error ends the thread and reaches its owner.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { z } from 'zod';
import { centre } from '../vectors.ts';
import { POOLING_FILE, TOKENIZER_CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILES } from './model-files.ts';

/** Sentence models are trained on texts no longer than this, and time grows faster than length. */
const MAX_TOKENS = 256;

type Encode = (text: string) => Promise<Float32Array>;

const encode = await loadEncoder(String(workerData));
let previous = Promise.resolve();

parentPort?.on('message', (text: string) => {
  // Answers carry no ids: they leave in the order in which the texts came.
  previous = previous.then(async () => parentPort?.postMessage(await encode(text)));
});

/** Loads a sentence model. Loading and encoding both hold their thread for as long as they take. */
async function loadEncoder(folder: string): Promise<Encode> {
  const readJson = async (file: string) =>
    z.looseObject({}).parse(JSON.parse(await readFile(join(folder, file), 'utf8')));

  const weights = WEIGHTS_FILES.map((file) => join(folder, file)).find((path) => existsSync(path));
  if (!weights) throw new Error(`it has none of ${WEIGHTS_FILES.join(', ')}`);
  const tokenizer = new Tokenizer(await readJson(TOKENIZER_FILE), await readJson(TOKENIZER_CONFIG_FILE));
  const pooling = existsSync(join(folder, POOLING_FILE)) ? await readJson(POOLING_FILE) : {};
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(await readFile(weights));

  return async (text) => {
    const all: number[] = tokenizer.encode(text).ids;
    // The last token marks the end of the text.
    const ids = all.toSpliced(MAX_TOKENS - 1, Math.max(0, all.length - MAX_TOKENS));
    const outputs = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      ...(session.inputNames.includes('token_type_ids') && { token_type_ids: row(ids.map(() => 0)) }),
    });
    const vectors = rowsOf(outputs.sentence_embedding ?? Object.values(outputs)[0]);
    return centre(pooling.pooling_mode_cls_token ? vectors.slice(0, 1) : vectors);
  };
}

function row(values: number[]): Tensor {
  return new Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);
}

/** One vector for each token, or a single one from a model that does its own pooling. */
function rowsOf(output: Tensor | undefined): Float32Array[] {
  const data = output?.data;
  const width = output?.dims.at(-1);
  if (!(data instanceof Float32Array) || !width) throw new Error('its output is not 32-bit vectors');
  return Array.from({ length: data.length / width }, (_, i) => data.subarray(i * width, (i + 1) * width));
}
