/** Stops waiting at the limit. The work itself goes on. */
export function within<T>(
  limitMs: number,
  work: Promise<T>,
  reason = `no answer in ${limitMs} ms`,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(reason)), limitMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Stops waiting when the signal aborts. The work itself goes on. */
export function untilAborted<T>(signal: AbortSignal | undefined, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
