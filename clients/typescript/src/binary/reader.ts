/** The primitives of docs/binary.md. Reading past the end of the message throws. */

/** Without `ignoreBOM`, a text that starts with U+FEFF would lose it. */
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export class Reader {
  /** The upper 32 bits of the last `code`. */
  high = 0;
  readonly #bytes: Uint8Array;
  #at = 0;
  #pool = 0;
  #pooled = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get isAtEnd(): boolean {
    return this.#at >= this.#bytes.length;
  }

  byte(): number {
    const byte = this.#bytes[this.#at++];
    if (byte === undefined) throw new Error("a binary delta is cut short");
    return byte;
  }

  /** A little-endian number of 1 to 4 bytes, as the bits of an int32. */
  word(size: number): number {
    let word = 0;
    for (let i = 0; i < size; i++) word |= this.byte() << (8 * i);
    return word;
  }

  uint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  text(): string {
    const size = this.uint();
    if (size === 0) return "";
    const start = this.#at;
    this.#at += size;
    if (this.#at > this.#bytes.length) throw new Error("a binary delta is cut short in a text");
    return utf8.decode(this.#bytes.subarray(start, this.#at));
  }

  /** Up to 32 bits, as those of an int32. */
  bits(count: number): number {
    if (count > 24) return this.bits(16) | (this.bits(count - 16) << 16);
    for (; this.#pooled < count; this.#pooled += 8) this.#pool |= this.byte() << this.#pooled;
    const value = this.#pool & ((1 << count) - 1);
    this.#pool >>>= count;
    this.#pooled -= count;
    return value;
  }

  /** Gives the lower 32 bits of the number, and leaves the rest in `high`. */
  code(order: number): number {
    let zeroes = 0;
    while (this.bits(1) === 0) zeroes++;
    const count = zeroes === 0 ? order : order + zeroes - 1;
    const top = zeroes === 0 ? 0 : 1;
    if (count < 32) {
      this.high = 0;
      return this.bits(count) | (top << count);
    }
    const low = this.bits(32);
    this.high = this.bits(count - 32) | (top << (count - 32));
    return low;
  }

  skipPadding(): void {
    this.#pool = 0;
    this.#pooled = 0;
  }
}
