/**
 * Numbers a player's inputs, and sees to it that each is acknowledged. A delta does that, but an
 * input that was refused or changed nothing may be followed by none. The reply to a ping then does,
 * as it comes after the inputs before it have been processed and their deltas sent.
 */
import type { Connection } from "./connection.js";

/** A mirror whose `input` is of interest. */
export interface Predicting {
  readonly input: number;
  acknowledge(input: number): void;
}

/** The milliseconds for which a delta is waited for. */
const PATIENCE = 200;

export class Inputs {
  /** The last one that was sent on an earlier link or in an earlier room, and so is not pending. */
  lost = 0;
  readonly predicting = new Set<Predicting>();
  #last = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly connection: Connection) {}

  send(action: string, args: unknown): number | undefined {
    if (!this.connection.post("call", { action, args, input: this.#last + 1 })) return undefined;
    this.#last++;
    if (this.#timer === undefined) this.#awaitDelta();
    return this.#last;
  }

  /** For when the link has gone, or the room has been left. */
  abandon(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.lost = this.#last;
  }

  #awaitDelta(): void {
    const awaited = this.#last;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if ([...this.predicting].some(({ input }) => input < awaited)) this.#confirm(this.#last);
      else if (this.#last > awaited) this.#awaitDelta();
    }, PATIENCE);
  }

  #confirm(input: number): void {
    const acknowledge = (): void => {
      for (const mirror of this.predicting) mirror.acknowledge(input);
    };
    this.connection.ask("ping", undefined, acknowledge).catch(() => {});
  }
}
