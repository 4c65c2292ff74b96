/** The recent values of one thing, by frame. It is never read beyond its newest value. */

export type Blend<V> = (from: V, to: V, fraction: number) => V;

interface Sample<V> {
  frame: number;
  value: V;
}

/** Blends the numeric fields. Any other keeps its value until the frame that changes it. */
export function blendFields<V extends object>(from: V, to: V, fraction: number): V {
  const blended = { ...from };
  for (const field in to) {
    const start = from[field];
    const end = to[field];
    if (typeof start === "number" && typeof end === "number")
      blended[field] = (start + (end - start) * fraction) as typeof start;
  }
  return blended;
}

export class Track<V> {
  /** Never empty, and in order of frame. */
  readonly #samples: Sample<V>[];

  constructor(frame: number, value: V) {
    this.#samples = [{ frame, value }];
  }

  /**
   * Deltas hold only changes, so a thing with no news has been still. The change is taken to have
   * lasted `span` frames, rather than all the time since the last one.
   */
  push(frame: number, value: V, span: number): void {
    const samples = this.#samples;
    const last = samples.at(-1) as Sample<V>;
    if (frame <= last.frame) samples.pop();
    else if (frame - span > last.frame) samples.push({ frame: frame - span, value: last.value });
    samples.push({ frame, value });
  }

  /** Drops what no read at or after this frame needs. */
  forget(frame: number): void {
    while ((this.#samples[1]?.frame ?? Number.POSITIVE_INFINITY) <= frame) this.#samples.shift();
  }

  at(frame: number, blend: Blend<V>): V {
    let from = this.#samples[0] as Sample<V>;
    for (const to of this.#samples) {
      if (to.frame > frame) {
        if (to === from) break;
        return blend(from.value, to.value, (frame - from.frame) / (to.frame - from.frame));
      }
      from = to;
    }
    return from.value;
  }
}
