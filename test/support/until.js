import { setTimeout } from 'node:timers/promises';

/** Waits until `check` neither throws nor gives something falsy, and returns what it gave. */
export async function until(check, timeoutMs = Number(process.env.TEST_WAIT_MS ?? 40_000)) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    let failure = new Error(`Never true: ${check}`);
    try {
      const value = await check();
      if (value || value === undefined) return value;
    } catch (error) {
      failure = error;
    }
    if (Date.now() > deadline) throw failure;
    await setTimeout(20);
  }
}
