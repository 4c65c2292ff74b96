/** One component of a mirror's rows, played back a little late so that it moves smoothly. */
import type { Unlisten } from "../emitter.js";
import type { Mirror } from "../mirror.js";
import { own } from "../records.js";
import type { Entity } from "../schema.js";
import { FrameClock } from "./clock.js";
import { type Blend, blendFields, Track } from "./track.js";

export interface InterpolationOptions<V> {
  /** The room's `tick_rate`. */
  tickRate: number;
  /** How many milliseconds late to play. The default is one frame more than `span`. */
  delay?: number;
  /** How many frames apart the room changes a moving value (1). */
  span?: number;
  /** For angles, wrapping or teleports. The default is `blendFields`. */
  blend?: Blend<V>;
  /** The clock, in milliseconds. The default is `performance.now`. */
  now?: () => number;
}

type AnyRow = { entity: Entity; components?: object };
type Components<R extends AnyRow> = NonNullable<R["components"]>;
type Value<R extends AnyRow, C extends keyof Components<R>> = Components<R>[C] & object;

/** Values are kept this many milliseconds longer than needed, in case the clock is set back. */
const MARGIN = 250;

export class Interpolator<R extends AnyRow, C extends keyof Components<R> & string> {
  readonly #tracks = new Map<Entity, Track<Value<R, C>>>();
  readonly #mirror: Mirror<R>;
  readonly #component: C;
  readonly #options: Required<InterpolationOptions<Value<R, C>>>;
  readonly #clock: FrameClock;
  readonly #unlisteners: Unlisten[];
  #frame = -1;

  constructor(mirror: Mirror<R>, component: C, options: InterpolationOptions<Value<R, C>>) {
    const { tickRate, span = 1, blend = blendFields, now = () => performance.now() } = options;
    if (!(tickRate > 0)) throw new RangeError(`tickRate must be above 0, not ${tickRate}`);
    const period = 1000 / tickRate;
    this.#options = { tickRate, span, blend, now, delay: options.delay ?? (span + 1) * period };
    this.#mirror = mirror;
    this.#component = component;
    this.#clock = new FrameClock(period);
    this.#unlisteners = [
      mirror.on("enter", (row) => this.#record(row)),
      mirror.on("change", (row, names) => names.includes(component) && this.#record(row)),
      mirror.on("leave", (row) => this.#tracks.delete(row.entity)),
      mirror.on("update", () => this.#advance()),
    ];
  }

  /** The value to draw, or undefined if the entity has no row or the row has no such component. */
  get(entity: Entity, now: number = this.#options.now()): Value<R, C> | undefined {
    const { delay, blend } = this.#options;
    return this.#tracks.get(entity)?.at(this.#clock.frameAt(now - delay), blend);
  }

  close(): void {
    for (const unlisten of this.#unlisteners) unlisten();
    this.#tracks.clear();
  }

  /** If a crash has taken frames back, all that is held lies in a future that will not come. */
  #advance(): void {
    const { frame, rows } = this.#mirror;
    if (frame < this.#frame) {
      this.#tracks.clear();
      for (const row of rows.values()) this.#record(row);
    }
    if (frame !== this.#frame) this.#clock.observe(frame, this.#options.now());
    this.#frame = frame;
  }

  #record({ entity, components }: R): void {
    const value = own(components as Record<string, Value<R, C>>, this.#component);
    const track = this.#tracks.get(entity);
    const { frame } = this.#mirror;
    if (!value) this.#tracks.delete(entity);
    else if (!track) this.#tracks.set(entity, new Track(frame, { ...value }));
    else {
      track.push(frame, { ...value }, this.#options.span);
      track.forget(frame - (this.#options.delay + MARGIN) / this.#clock.period);
    }
  }
}
