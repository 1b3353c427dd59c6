import { useEffect, useMemo, useState } from "preact/hooks";

export interface Load<Value> {
  readonly value?: Value;
  readonly error?: Error;
  /** Loads again, and keeps the value in sight meanwhile. */
  readonly reload: () => void;
}

/** Loads when `inputs` change. With `every`, it loads again that many milliseconds after each answer, while in sight. */
export function useLoad<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: readonly unknown[],
  every?: number,
): Load<Value> {
  const [round, setRound] = useState(0);
  const subject = useMemo(() => ({}), inputs);
  const [state, setState] = useState<{ subject?: object; value?: Value; error?: Error }>({});
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const step = async () => {
      if (signal.aborted) return;
      const outcome = await load(signal).then(
        (value) => ({ value, error: undefined }),
        (error: Error) => ({ error }),
      );
      if (signal.aborted) return;
      setState((last) => ({ ...(last.subject === subject && last), subject, ...outcome }));
      // A hidden page gets no animation frames.
      if (every) setTimeout(() => requestAnimationFrame(step), every);
    };
    void step();
    return () => controller.abort();
  }, [subject, round, every]);
  return { ...(state.subject === subject && state), reload: () => setRound((last) => last + 1) };
}
