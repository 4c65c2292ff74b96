/** `ecsctl types` and the client's generic, as the compiler sees them. */
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Daemon } from "./support/daemon.js";
import { SCRIPTS, typeCheck } from "./support/programs.js";

const PRELUDE = `
  import { type Client, EcsdError, Interpolator, type ViewRow } from "ecsd-client";
  import type { Room } from "./room.js";
  declare const client: Client<Room>;
`;

/** Asserts that the first lines compile, and that each of the second is an error. */
async function check(t: TestContext, room: string, right: string, wrong: string): Promise<void> {
  const refused = wrong.trim().replace(/^/gm, "// @ts-expect-error\n");
  await typeCheck(t, { "room.ts": room, "use.ts": `${PRELUDE}${right}\n${refused}` });
}

async function typesAfter(daemon: Daemon, ...commands: string[][]): Promise<string> {
  await daemon.ctl("room.create", "arena");
  for (const command of commands) await daemon.ctl("-r", "arena", ...command);
  return daemon.ctl("-r", "arena", "types");
}

test("a room's components, relations and views are typed", async (t) => {
  const room = await typesAfter(
    await Daemon.start(t),
    ["component.define", "Position", '{"x": "f32", "y": "f32"}'],
    ["component.define", "Label", '{"text": "string", "shown": "bool", "more": "json"}'],
    ["component.define", "Frozen"],
    ["relation.define", "Owns", '{"count": "u16"}', "--inverse", "OwnedBy"],
    ["view.define", "nearby", "Position , ?Label, Owns -> (Position, Frozen, Label)"],
  );
  const right = `
    const { entity } = await client.request("spawn", { components: { Position: { x: 1 } } });
    await client.request("set", { entity, components: { Frozen: {} } });
    const many: number[] = (await client.request("spawn", { count: 2 })).entities;
    await client.request("relate", { source: 1, relation: "OwnedBy", target: 2, data: {} });
    const count: number = (await client.request("query", { query: "", return: "count" })).count;
    const { rows } = await client.request("query", { query: "Label" });
    const shown: boolean = rows[0].components.Label.shown;
    const [, related] = await client.batch([
      { method: "spawn" },
      { method: "relate", params: { relation: "Owns", edges: [[1, 2, { count: 3 }]] } },
    ]);
    const changed: number = related instanceof EcsdError ? 0 : related.changed;
    const nearby = await client.view("nearby");
    const row: ViewRow<Room, "nearby"> = nearby.rows.get(1)!;
    const x: number = row.components.Position.x;
    const owned: number | undefined = row.relations?.Owns?.[0].data.count;
    const y: number | undefined = new Interpolator(nearby, "Position", { tickRate: 20 }).get(1)?.y;
    await client.observe(([event]) => event.component === "Label" && event.value.text.length);`;
  const wrong = `
    client.request("spwan");
    client.request("get");
    client.request("spawn", { nmae: "a" });
    client.request("spawn", { components: { Positon: {} } });
    client.request("set", { entity, components: { Position: { z: 1 } } });
    client.request("set", { entity, components: { Position: { x: "1" } } });
    client.request("set", { entity, components: { Frozen: { x: 1 } } });
    client.request("remove", { entity, components: ["Owns"] });
    client.request("relate", { source: 1, relation: "Likes", target: 2 });
    client.request("relate", { source: 1, relation: "Owns", target: 2, data: { amount: 1 } });
    client.request("transaction", { commands: [{ method: "set", params: { entity } }] });
    client.batch([{ method: "set", params: { entity, components: { Position: { z: 1 } } } }]);
    client.batch([{ method: "room.step" }]);
    client.view("faraway");
    client.call("move");
    row.components.Position.z;
    row.components.Label.text;
    row.components.Frozen.valueOf;
    new Interpolator(nearby, "Velocity", { tickRate: 20 });`;
  await check(t, room, right, wrong);
  await assert.rejects(check(t, room, 'client.view("faraway");', "1 = 1"), /faraway/);
});

test("names stay text, whatever they hold", async (t) => {
  const views = ['"; throw 1; "', "*/ x /*", "back\\", "é\u2028😀", "`$" + "{x}`", "new"];
  const query = 'class, ChildOf("*/ \\" \\\\")';
  const room = await typesAfter(
    await Daemon.start(t),
    ["component.define", "class", '{"new": "u8", "readonly": "bool", "__proto__": "string"}'],
    ["component.define", "Record"],
    ...views.map((name) => ["view.define", name, query]),
  );
  const literals = views.map((name) => `${JSON.stringify(name)}: ${JSON.stringify(query)}`);
  const right = `
    const views: Room["views"] = { ${literals.join(", ")} };
    const row = (await client.view("new")).rows.get(1)!;
    const fields: [number, boolean] = [row.components.class.new, row.components.class.readonly];`;
  await check(t, room, right, 'client.view("x");');
});

test("a script's actions are typed", async (t) => {
  const daemon = await Daemon.start(t, "--scripts", SCRIPTS);
  await daemon.ctl("room.create", "arena", "--script", "walk");
  const right = `
    client.call("move", { dx: 1 });
    client.input("greet", { target: 1 });
    client.input("greet", { target: 1, note: "hello" });
    client.call("wait");
    client.call('odd "*/ name', { "a-b": true });
    client.request("call", { action: "move", args: { dx: 1 }, seat: 1 });
    const x: number | undefined = (await client.view("mine")).rows.get(1)?.components.At.x;`;
  const wrong = `
    client.call("mvoe", { dx: 1 });
    client.call("move");
    client.call("move", { dx: "1" });
    client.input("move", { dx: 1, dy: 1 });
    client.input("greet", { note: "hello" });
    client.call("wait", { dx: 1 });
    client.request("call", { action: "move", args: { target: 1 } });`;
  await check(t, await daemon.ctl("-r", "arena", "types"), right, wrong);
});
