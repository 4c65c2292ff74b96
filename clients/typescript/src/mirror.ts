/** A live copy of a query's rows. Listeners run once a whole delta is in, so they see one tick. */
import { Decoder } from "./binary/decoder.js";
import type { Reader } from "./binary/reader.js";
import { Emitter, type Listener, notify, type Unlisten } from "./emitter.js";
import type { EcsdError } from "./errors.js";
import type { Encoding } from "./methods.js";
import type { WireRow } from "./rows.js";
import type { Entity, Row } from "./schema.js";
import type { Feed, Opening } from "./subscriptions.js";
import { type Header, type JsonDelta, Table } from "./table.js";

export interface MirrorEvents<R> {
  /** A new listener is also called at once for each row that is already there. */
  enter: [row: R];
  /** `names` are those of the components and relations that differ, and "up" if that does. */
  change: [row: R, names: readonly string[]];
  leave: [row: R];
  /** After the other events of each delta. */
  update: [];
  /** After its rows have left for the last time. There is no cause if that was asked for. */
  end: [cause?: EcsdError];
}

export interface BinaryDelta extends Header {
  reader: Reader;
}

/** What a mirror needs of its client. */
export interface MirrorHost {
  close(feed: Feed): void;
  /** The last input that was sent on an earlier link, and so will never be acknowledged. */
  lostInput(): number;
}

export class Mirror<R = Row> extends Emitter<MirrorEvents<R>> {
  /** The rows are the mirror's own, and change in place. Copy what you keep or alter. */
  readonly rows: ReadonlyMap<Entity, R>;
  /** Those of the last delta. */
  tick = 0;
  frame = 0;
  /** The number of the last input that is no longer pending. */
  input = 0;
  /** @internal */
  readonly feed: Feed;
  readonly #host: MirrorHost;
  readonly #table = new Table();
  readonly #decoder = new Decoder(this.#table);
  #isReporting = false;
  #postponedEnd: (() => void) | undefined;

  /** @internal */
  constructor(host: MirrorHost, params: { encoding: Encoding }) {
    super();
    this.#host = host;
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
    this.#host.close(this.feed);
  }

  #opened({ rows, ...header }: Opening & { rows?: WireRow[] }): void {
    this.input = this.#host.lostInput();
    if (!this.feed.awaitsPush) this.#apply({ ...header, reset: true, enter: rows });
  }

  #apply(delta: JsonDelta | BinaryDelta): void {
    if ("reader" in delta) this.#decoder.apply(delta.reader, delta);
    else this.#table.applyJson(delta);
    this.tick = delta.tick;
    this.frame = delta.frame ?? this.frame;
    this.input = delta.input || this.input;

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
    this.#table.applyJson({ tick: this.tick, reset: true });
    this.#report();
    this.emit("end", cause);
  }
}
