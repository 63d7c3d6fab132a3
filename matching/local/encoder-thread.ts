import { Worker } from 'node:worker_threads';
import { messageOf } from '../../domain/model/errors.ts';

/** A thread runs compiled code, also when this module runs from its source. */
const THREAD_MAIN = new URL(
  import.meta.url.endsWith('.ts') ? '../../dist/matching/local/encoder.js' : 'encoder.js',
  import.meta.url,
);
const MAX_WAITING_TEXTS = 1_000;

/** Runs the model in a folder on a thread of its own, so that the event loop stays free. */
export class EncoderThread {
  readonly #worker: Worker;
  readonly #waiting: { resolve: (vector: Float32Array) => void; reject: (error: Error) => void }[] = [];
  #failure: Error | null = null;

  constructor(folder: string) {
    this.#worker = new Worker(THREAD_MAIN, { workerData: folder, execArgv: [] })
      .on('message', (vector: Float32Array) => {
        this.#waiting.shift()?.resolve(vector);
        // An idle model does not keep the process alive.
        if (this.#waiting.length === 0) this.#worker.unref();
      })
      .on('error', (error) => this.#fail(`running ${folder} failed: ${messageOf(error)}`))
      .on('exit', () => this.#fail('its thread has stopped'));
  }

  get alive(): boolean {
    return this.#failure === null;
  }

  async encode(text: string): Promise<Float32Array> {
    if (this.#failure) throw this.#failure;
    if (this.#waiting.length >= MAX_WAITING_TEXTS) throw new Error('too many texts are waiting for it');
    this.#worker.ref();
    this.#worker.postMessage(text);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }

  #fail(cause: string): void {
    this.#failure ??= new Error(cause);
    for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
  }
}
