/**
 * How the page stays live. A subscription has no limit and is paid for in every tick, so the page
 * instead repeats small reads of just what it shows, and repeats costly ones less often.
 */
import { EcsdError } from "ecsd-client";
import { useEffect, useRef, useState } from "preact/hooks";

/** A read is followed by a rest of this many times what it took. */
const REST_FACTOR = 20;
const LONGEST_REST = 60_000;
const FIRST_GUESS = 50;

export interface Polled<T> {
  /** The last good one, which outlasts a change of inputs until the next arrives. */
  value?: T;
  error?: Error;
  /** The milliseconds until the next read. */
  rest?: number;
}

/** The quickest read so far, which is taken to be the network's share of every other. */
let roundTrip = Number.POSITIVE_INFINITY;

function restAfter(elapsed: number, shortest: number): number {
  return Math.min(Math.max((elapsed - roundTrip) * REST_FACTOR, shortest), LONGEST_REST);
}

function isKind(error: unknown, ...kinds: string[]): boolean {
  return error instanceof EcsdError && kinds.includes(error.kind);
}

/** A tab that is out of sight gets no animation frames, and so asks for nothing. */
function whenVisible(): Promise<unknown> {
  return document.hidden ? new Promise(requestAnimationFrame) : Promise.resolve();
}

/** Calls `load` now, when `inputs` change, and at most every `shortest` ms. Calls never overlap. */
export function usePoll<T>(load: () => Promise<T>, inputs: unknown[], shortest: number): Polled<T> {
  const [state, setState] = useState<Polled<T>>({});
  const latest = useRef(load);
  const turn = useRef<Promise<unknown>>(Promise.resolve());
  latest.current = load;

  useEffect(() => {
    let isCurrent = true;
    let timer = 0;
    let lastElapsed = FIRST_GUESS;
    const read = async (): Promise<void> => {
      if (!isCurrent) return;
      const start = performance.now();
      const outcome = await latest.current().then(
        (value): Polled<T> => ({ value, error: undefined }),
        (error: Error): Polled<T> => ({ error }),
      );
      if (!isCurrent) return;
      const wasOffline = isKind(outcome.error, "offline", "disconnected");
      const elapsed = performance.now() - start;
      roundTrip = Math.min(roundTrip, elapsed);
      // One slow read is as likely to be the browser's fault as the room's. Two are believed.
      const rest = wasOffline ? shortest : restAfter(Math.min(elapsed, lastElapsed), shortest);
      lastElapsed = elapsed;
      if (!wasOffline) setState((old) => ({ ...old, ...outcome, rest }));
      // A read that ran into a limit has held the room for as long as any may.
      if (!isKind(outcome.error, "limit")) timer = window.setTimeout(enqueue, rest);
    };
    const enqueue = (): void => {
      turn.current = turn.current.then(whenVisible).then(read);
    };
    enqueue();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, inputs);
  return state;
}
