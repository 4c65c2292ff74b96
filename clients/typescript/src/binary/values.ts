/** Types and their values. Beside a value go its fields' exact bits, which patches are added to. */
import { put } from "../records.js";
import type { Fields } from "../schema.js";
import { shortestDecimal } from "./float.js";
import type { Reader } from "./reader.js";

enum Kind {
  Bool,
  I8,
  I16,
  I32,
  I64,
  U8,
  U16,
  U32,
  F32,
  F64,
  Text,
  Json,
}

/** In bytes, by kind. */
const SIZES = [1, 1, 2, 4, 8, 1, 2, 4, 4, 8];

interface Field {
  name: string;
  kind: Kind;
  /** That of the codes in the patch being read. */
  order: number;
}

export interface Type {
  name: string;
  /** Just the name, for every row that a patch changes to share. */
  names: readonly string[];
  fields: Field[];
}

/** Two int32s for each field: its lower bits, then its upper. Those past its width mean nothing. */
export type Bits = number[];

const scratch = new DataView(new ArrayBuffer(8));

function fromBits(kind: Kind, low: number, high: number): number | boolean {
  switch (kind) {
    case Kind.F32:
      scratch.setInt32(0, low);
      return shortestDecimal(scratch.getFloat32(0));
    case Kind.F64:
      scratch.setInt32(0, high);
      scratch.setInt32(4, low);
      return scratch.getFloat64(0);
    case Kind.Bool:
      return (low & 0xff) !== 0;
    case Kind.I8:
      return (low << 24) >> 24;
    case Kind.I16:
      return (low << 16) >> 16;
    case Kind.I64:
      return high * 2 ** 32 + (low >>> 0);
    case Kind.U8:
      return low & 0xff;
    case Kind.U16:
      return low & 0xffff;
    case Kind.U32:
      return low >>> 0;
    default:
      return low;
  }
}

export function readType(reader: Reader): Type {
  const name = reader.text();
  const fields: Field[] = [];
  for (let count = reader.uint(); count > 0; count--) {
    const field = { name: reader.text(), kind: reader.byte(), order: 0 };
    if (field.kind > Kind.Json) throw new Error(`there is no field type ${field.kind}`);
    fields.push(field);
  }
  return { name, names: [name], fields };
}

function readField(reader: Reader, kind: Kind, bits?: Bits): unknown {
  if (kind === Kind.Text) return reader.text();
  if (kind === Kind.Json) return JSON.parse(reader.text());
  const size = SIZES[kind] as number;
  const low = reader.word(Math.min(size, 4));
  const high = size > 4 ? reader.word(4) : 0;
  bits?.push(low, high);
  return fromBits(kind, low, high);
}

export function readValue(reader: Reader, type: Type, bits?: Bits): Fields {
  const value: Fields = {};
  for (const { name, kind } of type.fields) put(value, name, readField(reader, kind, bits));
  return value;
}

/** Adds the next difference to one field's bits. An odd code adds, and an even one subtracts. */
function addDifference(reader: Reader, order: number, bits: Bits, at: number): void {
  const code = reader.code(order);
  const sign = code & 1 ? 1 : -1;
  const lowSize = (((code >>> 1) | (reader.high << 31)) >>> 0) + 1;
  const low = ((bits[at] as number) >>> 0) + sign * lowSize;
  const carry = Math.floor(low / 2 ** 32);
  bits[at] = low | 0;
  bits[at + 1] = ((bits[at + 1] as number) + sign * (reader.high >>> 1) + carry) | 0;
}

export function patchValue(reader: Reader, { fields }: Type, value: Fields, bits: Bits): void {
  for (let i = 0; i < fields.length; i++) {
    if (reader.bits(1) === 0) continue;
    const { name, kind, order } = fields[i] as Field;
    addDifference(reader, order, bits, 2 * i);
    value[name] = fromBits(kind, bits[2 * i] as number, bits[2 * i + 1] as number);
  }
}
