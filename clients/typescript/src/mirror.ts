/** A live copy of a query's rows. Listeners run once a whole delta is in, so they see one tick. */
import { Decoder } from "./binary/decoder.js";
import type { Reader } from "./binary/reader.js";
import { Emitter, type Listener, notify, type Unlisten } from "./emitter.js";
import type { EcsdError } from "./errors.js";
import type { Encoding } from "./methods.js";
import type { WireRow } from "./rows.js";
import type { Entity, Row } from "./schema.js";
import type { Session } from "./session.js";
import type { Feed, Opening } from "./subscriptions.js";
import { type Header, type JsonDelta, Table } from "./table.js";

export interface MirrorEvents<R> {
  /** A new listener is also called at once for each row that is already there. */
  enter: [row: R];
  /** `names` are those of the components and relations that differ, and "up" if that does. */
  change: [row: R, names: readonly string[]];
  leave: [row: R];
  /** After the other events of each delta, and when `input` moves on without one. */
  update: [];
  /** After its rows have left for the last time. There is no cause if that was asked for. */
  end: [cause?: EcsdError];
}

export interface BinaryDelta extends Header {
  reader: Reader;
}

export class Mirror<R = Row> extends Emitter<MirrorEvents<R>> {
  /** The rows are the mirror's own, and change in place. Copy what you keep or alter. */
  readonly rows: ReadonlyMap<Entity, R>;
  /** Those of the last delta. */
  tick = 0;
  frame = 0;
  /** @internal */
  readonly feed: Feed;
  readonly #session: Session;
  readonly #table = new Table();
  readonly #decoder = new Decoder(this.#table);
  readonly #progress = { input: 0, acknowledge: (input: number) => this.#acknowledge(input) };
  #hasEnded = false;
  #isReporting = false;
  #postponedEnd: (() => void) | undefined;

  /** @internal */
  constructor(session: Session, params: { encoding: Encoding }) {
    super();
    this.#session = session;
    this.rows = this.#table.rows as Map<Entity, R>;
    this.feed = {
      method: "subscribe",
      params: structuredClone(params),
      awaitsPush: params.encoding === "binary",
      opened: (reply) => this.#opened(reply),
      pushed: (delta: JsonDelta | BinaryDelta) => this.#apply(delta),
      ended: (cause) => this.#end(cause),
    };
  }

  /** The last input that is no longer pending. Once it has been read, it is kept from lagging. */
  get input(): number {
    if (!this.#hasEnded) this.#session.inputs.predicting.add(this.#progress);
    return this.#progress.input;
  }

  override on<E extends keyof MirrorEvents<R>>(
    event: E,
    listener: Listener<MirrorEvents<R>[E]>,
  ): Unlisten {
    const unlisten = super.on(event, listener);
    if (event === "enter")
      for (const row of this.rows.values()) notify([listener as Listener<[R]>], row);
    return unlisten;
  }

  /** Ends the subscription. Every row leaves. */
  close(): void {
    this.#session.subscriptions.close(this.feed);
  }

  #opened({ rows, ...header }: Opening & { rows?: WireRow[] }): void {
    this.#progress.input = this.#session.inputs.lost;
    if (!this.feed.awaitsPush) this.#apply({ ...header, reset: true, enter: rows });
  }

  #acknowledge(input: number): void {
    if (input > this.#progress.input) this.#apply({ tick: this.tick, input });
  }

  #apply(delta: JsonDelta | BinaryDelta): void {
    if ("reader" in delta) this.#decoder.apply(delta.reader, delta);
    else this.#table.applyJson(delta);
    this.tick = delta.tick;
    this.frame = delta.frame ?? this.frame;
    this.#progress.input = Math.max(this.#progress.input, delta.input ?? 0);

    this.#isReporting = true;
    this.#report();
    this.emit("update");
    this.#isReporting = false;
    this.#postponedEnd?.();
  }

  /** A listener that is added meanwhile is left out, as the rows that it found are up to date. */
  #report(): void {
    const { left, entered, changed } = this.#table;
    const onLeave = this.listeners("leave");
    const onEnter = this.listeners("enter");
    const onChange = this.listeners("change");
    for (const row of left) notify(onLeave, row as R);
    for (const row of entered) notify(onEnter, row as R);
    if (onChange.length > 0)
      for (const { row, names } of changed) notify(onChange, row as R, names);
  }

  /** If a listener closes the mirror, the delta is reported to its end first. */
  #end(cause?: EcsdError): void {
    if (this.#isReporting) {
      this.#postponedEnd = () => this.#end(cause);
      return;
    }
    this.#hasEnded = true;
    this.#session.inputs.predicting.delete(this.#progress);
    this.#table.applyJson({ tick: this.tick, reset: true });
    this.#report();
    this.emit("end", cause);
  }
}
