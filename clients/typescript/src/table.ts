/**
 * A subscription's rows, and what the delta being applied has done to them. Both encodings write
 * here. During a reset, a row that enters is compared with the one held, so only news is reported.
 */
import { applyChange, changeBetween, sortEdges, type WireRow } from "./rows.js";
import type { Entity } from "./schema.js";

export interface Entry {
  readonly row: WireRow;
  /** The delta that last entered or changed it. */
  stamp: number;
  /** What that delta changed. Entries share these lists. */
  names: readonly string[];
}

export interface Header {
  tick: number;
  frame?: number;
  input?: number;
  reset?: boolean;
}

export interface JsonDelta extends Header {
  enter?: WireRow[];
  change?: WireRow[];
  leave?: Entity[];
}

export class Table {
  readonly rows = new Map<Entity, WireRow>();
  entered: WireRow[] = [];
  changed: Entry[] = [];
  left: WireRow[] = [];
  readonly #entries = new Map<Entity, Entry>();
  #stamp = 0;
  #isReset = false;
  /** The last two lists of names that were joined, and the result: runs of rows change alike. */
  #joined: (readonly string[])[] = [];

  begin(isReset: boolean): void {
    this.#stamp++;
    this.#isReset = isReset;
    this.entered = [];
    this.changed = [];
    this.left = [];
  }

  finish(): void {
    if (!this.#isReset) return;
    for (const [entity, { stamp }] of this.#entries) if (stamp !== this.#stamp) this.leave(entity);
  }

  applyJson({ reset = false, enter = [], change = [], leave = [] }: JsonDelta): void {
    this.begin(reset);
    for (const entity of leave) this.leave(entity);
    for (const row of enter) this.enter(row);
    for (const row of change) this.change(this.#entry(row.entity), row);
    this.finish();
  }

  enter(row: WireRow): Entry {
    sortEdges(row);
    const held = this.#entries.get(row.entity);
    // An entity keeps its name, so another name means that a crash gave the handle to another.
    if (held && held.row.name === row.name) {
      this.change(held, changeBetween(held.row, row));
      held.stamp = this.#stamp;
      return held;
    }
    if (held) this.leave(row.entity);
    const entry = { row, stamp: this.#stamp, names: [] };
    this.#entries.set(row.entity, entry);
    this.rows.set(row.entity, row);
    this.entered.push(row);
    return entry;
  }

  change(entry: Entry, change: WireRow): void {
    sortEdges(change);
    const names = applyChange(entry.row, change);
    if (names.length > 0) this.touch(entry, names);
  }

  /** Notes that these parts of a row have been changed. */
  touch(entry: Entry, names: readonly string[]): void {
    if (entry.stamp === this.#stamp) {
      entry.names = this.#join(entry.names, names);
      return;
    }
    entry.stamp = this.#stamp;
    entry.names = names;
    this.changed.push(entry);
  }

  leave(entity: Entity): void {
    this.left.push(this.#entry(entity).row);
    this.#entries.delete(entity);
    this.rows.delete(entity);
  }

  #entry(entity: Entity): Entry {
    const entry = this.#entries.get(entity);
    if (!entry) throw new Error(`a delta mentions entity ${entity}, which has no row`);
    return entry;
  }

  #join(first: readonly string[], second: readonly string[]): readonly string[] {
    if (this.#joined[0] !== first || this.#joined[1] !== second)
      this.#joined = [first, second, [...first, ...second]];
    return this.#joined[2] as readonly string[];
  }
}
