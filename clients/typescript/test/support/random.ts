/** Seeded random numbers, by xorshift. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1) | 1;
  }

  /** Unsigned. */
  bits32(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return this.#state >>> 0;
  }

  below(limit: number): number {
    return Math.floor((this.bits32() / 2 ** 32) * limit);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  /** Any finite float of this many bits, each pattern being as likely as another. */
  float(width: 32 | 64): number {
    const { buffer } = Uint32Array.of(this.bits32(), this.bits32());
    const [value = 0] = width === 32 ? new Float32Array(buffer) : new Float64Array(buffer);
    return Number.isFinite(value) ? value : this.float(width);
  }
}
