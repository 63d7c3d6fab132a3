import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../domain/model/errors.ts';

export interface Live<Value> {
  /** Undefined until the first answer. After an error it is the last good one. */
  value?: Value;
  error?: string;
}

/** Loads again and again while the tab is visible, and starts afresh when `key` changes. */
export function useLive<Value>(
  key: string,
  everyMs: number,
  load: (previous: Value | undefined) => Promise<Value>,
): Live<Value> {
  const [live, setLive] = useState<Live<Value> & { key: string }>({ key });
  useEffect(() => {
    let value: Value | undefined;
    let timer: number | undefined;
    let isOver = false;

    async function refresh(): Promise<void> {
      let error: string | undefined;
      try {
        if (!document.hidden || value === undefined) value = await load(value);
      } catch (cause) {
        error = messageOf(cause);
      }
      if (isOver) return;
      const next = { key, value, error };
      setLive((last) => (last.key === key && last.value === value && last.error === error ? last : next));
      timer = window.setTimeout(() => void refresh(), everyMs);
    }

    void refresh();
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }, [key]);
  return live.key === key ? live : {};
}

interface Action {
  run: (work: () => Promise<void>) => void;
  error?: string | undefined;
}

/** Runs one piece of work at a time. Disabling the button instead would drop the keyboard's focus. */
export function useAction(): Action {
  const isBusy = useRef(false);
  const [error, setError] = useState<string>();
  function run(work: () => Promise<void>): void {
    if (isBusy.current) return;
    isBusy.current = true;
    setError(undefined);
    void work()
      .catch((cause: unknown) => setError(messageOf(cause)))
      .finally(() => (isBusy.current = false));
  }
  return { run, error };
}
