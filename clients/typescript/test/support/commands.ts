/** A small world with every field type and kind of relation, and random commands for it. */
import type { Client, Command, Fields } from "ecsd-client";
import type { Random } from "./random.js";

export const QUERIES = [
  "",
  "Ints, ?Floats, ?Text",
  "Floats || Tag, ?*(*)",
  "Ints.u8 < 128, !Tag",
  "Likes -> (Floats, ?Likes -> (Text)), ?LikedBy",
  "?up(ChildOf, Ints), ?up(ChildOf, Tag), ?Floats",
  "Near($other), Tag($other), ?Ints",
];

const INTEGERS = {
  i8: [-128, 127],
  i16: [-32768, 32767],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  i64: [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
  u8: [0, 255],
  u16: [0, 65535],
  u32: [0, 2 ** 32 - 1],
} as const;
const INTEGER_TYPES = Object.keys(INTEGERS) as (keyof typeof INTEGERS)[];
const NAMES = Array.from({ length: 14 }, (_, i) => `é${i}`);
const COMPONENTS = ["Ints", "Floats", "Text", "Tag"];
const RELATIONS = ["ChildOf", "Likes", "Likes", "Near"];

export async function defineWorld(client: Client): Promise<void> {
  const integers = Object.fromEntries(INTEGER_TYPES.map((type) => [type, type]));
  await client.request("transaction", {
    commands: [
      { method: "component.define", params: { name: "Ints", fields: { ...integers, b: "bool" } } },
      { method: "component.define", params: { name: "Floats", fields: { f: "f32", d: "f64" } } },
      { method: "component.define", params: { name: "Text", fields: { s: "string", j: "json" } } },
      { method: "component.define", params: { name: "Tag" } },
      { method: "relation.define", params: { name: "Near", symmetric: true } },
      {
        method: "relation.define",
        params: { name: "Likes", fields: { f: "f32" }, inverse: "LikedBy" },
      },
    ],
  });
}

function fieldsFor(random: Random, component: string): Fields {
  if (component === "Ints") {
    const type = random.pick(INTEGER_TYPES);
    const [least, most] = INTEGERS[type];
    const value = random.pick([least, most, random.below(4), random.below(most), least + 1]);
    return { [type]: value, b: random.below(2) === 0 };
  }
  if (component === "Floats")
    return {
      f: random.pick([random.float(32), random.below(2000) / 10 - 100]),
      d: random.pick([random.float(64), random.below(2000) / 7 - 100, 0]),
    };
  if (component === "Text")
    return {
      s: random.pick(["", '"\n', "\ufeffbom", "😀", "x".repeat(300)]),
      j: random.pick([null, 0.1, [], {}, { a: [1, { b: "ü" }] }]),
    };
  return {};
}

/** Many fail, on a name that is dead or taken, or on a cycle. */
export function randomCommand(random: Random): Command {
  const [entity, target] = [random.pick(NAMES), random.pick(NAMES)];
  const [component, relation] = [random.pick(COMPONENTS), random.pick(RELATIONS)];
  const components = { [component]: fieldsFor(random, component) };
  const data = relation === "Likes" ? { f: random.below(5) / 10 } : undefined;
  const weighted: [number, Command][] = [
    [6, { method: "spawn", params: { name: entity, components } }],
    [12, { method: "set", params: { entity, components } }],
    [6, { method: "relate", params: { source: entity, relation, target, data } }],
    [2, { method: "remove", params: { entity, components: [component] } }],
    [2, { method: "unrelate", params: { source: entity, relation, target: "*" } }],
    [1, { method: "delete", params: { entity } }],
    [1, { method: "update", params: { query: "Floats", set: { "Floats.f": "Floats.f * -0.7" } } }],
    [1, { method: "update", params: { query: "Floats", set: { "Floats.d": "Floats.d + 0.3" } } }],
  ];
  return random.pick(weighted.flatMap(([weight, command]) => Array<Command>(weight).fill(command)));
}
