/** Applies the messages of docs/binary.md to a table. A patch alters its values in place. */
import { put } from "../records.js";
import type { WireEdge, WireRow } from "../rows.js";
import type { Entity, Fields } from "../schema.js";
import type { Entry, Header, Table } from "../table.js";
import type { Reader } from "./reader.js";
import { type Bits, patchValue, readType, readValue, type Type } from "./values.js";

const FORMAT = 1;
const FLAG_RESET = 1;
const FLAG_INPUT = 2;

enum Operation {
  Type = 1,
  Leave,
  Enter,
  Change,
  Patch,
}

enum Part {
  End,
  Component,
  Relation,
  Up,
  NoComponent,
  NewUp,
}

interface Slot {
  entry: Entry;
  /** Those of the row's own components, by the number of their type. */
  bits: Bits[];
}

export function readHeader(reader: Reader): Header & { subscription: number } {
  const format = reader.byte();
  if (format !== FORMAT) throw new Error(`binary format ${format} needs a newer client`);
  const flags = reader.byte();
  return {
    reset: (flags & FLAG_RESET) !== 0,
    subscription: reader.uint(),
    input: flags & FLAG_INPUT ? reader.uint() : undefined,
    tick: reader.uint(),
    frame: reader.uint(),
  };
}

function known<T>(table: readonly (T | undefined)[], number: number, what: string): T {
  const found = table[number];
  if (!found) throw new Error(`a binary delta uses ${what} ${number}, which is not set`);
  return found;
}

export class Decoder {
  #types: Type[] = [];
  #slots: (Slot | undefined)[] = [];

  constructor(private readonly table: Table) {}

  /** `reader` is just past the header. */
  apply(reader: Reader, { reset = false }: Header): void {
    if (reset) {
      this.#types = [];
      this.#slots = [];
    }
    this.table.begin(reset);
    while (!reader.isAtEnd) this.#operate(reader, reader.byte(), reader.uint());
    this.table.finish();
  }

  /** Every operation starts with the number of a type or a slot. */
  #operate(reader: Reader, operation: Operation, number: number): void {
    switch (operation) {
      case Operation.Type:
        this.#types[number] = readType(reader);
        break;
      case Operation.Leave:
        this.table.leave(known(this.#slots, number, "slot").entry.row.entity);
        this.#slots[number] = undefined;
        break;
      case Operation.Enter: {
        const bits: Bits[] = [];
        const row = this.#readRow(reader, reader.uint(), bits);
        this.#slots[number] = { entry: this.table.enter(row), bits };
        break;
      }
      case Operation.Change: {
        const { entry, bits } = known(this.#slots, number, "slot");
        this.table.change(entry, this.#readParts(reader, { entity: entry.row.entity }, bits));
        break;
      }
      case Operation.Patch:
        this.#patch(reader, number);
        break;
      default:
        throw new Error(`there is no operation ${operation}`);
    }
  }

  #patch(reader: Reader, typeNumber: number): void {
    const type = known(this.#types, typeNumber, "type");
    const count = reader.uint();
    const gapOrder = reader.byte();
    for (const field of type.fields) field.order = reader.byte();
    for (let i = 0, slot = -1; i < count; i++) {
      slot += 1 + reader.code(gapOrder);
      const { entry, bits } = known(this.#slots, slot, "slot");
      const value = entry.row.components?.[type.name] as Fields;
      patchValue(reader, type, value, known(bits, typeNumber, "component"));
      this.table.touch(entry, type.names);
    }
    reader.skipPadding();
  }

  #readRow(reader: Reader, entity: Entity, bits?: Bits[]): WireRow {
    const name = reader.text();
    return this.#readParts(reader, name ? { entity, name } : { entity }, bits);
  }

  #readParts(reader: Reader, row: WireRow, bits?: Bits[]): WireRow {
    for (let part = reader.byte(); part !== Part.End; part = reader.byte()) {
      if (part === Part.NewUp) row.up = {};
      else this.#readPart(reader, part, row, bits);
    }
    return row;
  }

  #readPart(reader: Reader, part: Part, row: WireRow, bits?: Bits[]): void {
    const number = reader.uint();
    const type = known(this.#types, number, "type");
    switch (part) {
      case Part.Component:
        if (bits) bits[number] = [];
        row.components ??= {};
        put(row.components, type.name, readValue(reader, type, bits?.[number]));
        break;
      case Part.NoComponent:
        row.components ??= {};
        put(row.components, type.name, null);
        break;
      case Part.Relation:
        row.relations ??= {};
        put(row.relations, type.name, this.#readEdges(reader, type));
        break;
      case Part.Up:
        row.up ??= {};
        put(row.up, type.name, { entity: reader.uint(), value: readValue(reader, type) });
        break;
      default:
        throw new Error(`there is no part ${part}`);
    }
  }

  #readEdges(reader: Reader, type: Type): WireEdge[] {
    const edges: WireEdge[] = [];
    for (let target = reader.uint(); target !== 0; target = reader.uint()) {
      const edge: WireEdge = { target };
      if (type.fields.length > 0) edge.data = readValue(reader, type);
      if (reader.byte() === 1) edge.match = this.#readRow(reader, target);
      edges.push(edge);
    }
    return edges;
  }
}
