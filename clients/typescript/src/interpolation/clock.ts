/** Estimates which frame is arriving at a local time, through the jitter of the network. */

/** The share of each arrival's surprise that is believed. */
const TRUST = 0.05;
/** A surprise of more milliseconds than this is a pause or a restart, and is believed whole. */
const LARGEST_JITTER = 500;

export class FrameClock {
  /** When frame 0 would have arrived. */
  #origin: number | undefined;

  /** `period` is the length of a frame, in milliseconds. */
  constructor(readonly period: number) {}

  observe(frame: number, now: number): void {
    const origin = now - frame * this.period;
    if (this.#origin === undefined || Math.abs(origin - this.#origin) > LARGEST_JITTER)
      this.#origin = origin;
    else this.#origin += (origin - this.#origin) * TRUST;
  }

  /** It has a fraction. */
  frameAt(now: number): number {
    return (now - (this.#origin ?? now)) / this.period;
  }
}
