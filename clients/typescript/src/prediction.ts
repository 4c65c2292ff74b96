/** Shows a player's inputs at once, and corrects the result when the room has had its say. */

export class Predictor<State, Input> {
  #state: State;
  #pending: { number: number; input: Input }[] = [];

  /** `step` does what the room's action does. It gives a new state, and leaves the old alone. */
  constructor(
    state: State,
    private readonly step: (state: State, input: Input) => State,
  ) {
    this.#state = structuredClone(state);
  }

  /** The last state from the room, with the pending inputs applied. */
  get state(): State {
    return this.#state;
  }

  get pending(): number {
    return this.#pending.length;
  }

  /** `number` is what `client.input` gave. An input that was dropped has none, and no effect. */
  apply(number: number | undefined, input: Input): void {
    if (number === undefined) return;
    this.#pending.push({ number, input: structuredClone(input) });
    this.#state = this.step(this.#state, input);
  }

  /** Starts again from the room's state, which includes the inputs up to `mirror.input`. */
  reconcile(state: State, processed: number): void {
    this.#pending = this.#pending.filter(({ number }) => number > processed);
    this.#state = this.#pending.reduce(
      (predicted, { input }) => this.step(predicted, input),
      structuredClone(state),
    );
  }
}
