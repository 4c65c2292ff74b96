/** A mirror's events and values, in each encoding. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Daemon } from "./support/daemon.js";
import { ENCODINGS, freshRows, record } from "./support/mirrors.js";
import { PACKAGE, run } from "./support/programs.js";
import { Random } from "./support/random.js";
import { failure, until } from "./support/waiting.js";

for (const encoding of ENCODINGS) {
  test(`${encoding}: rows enter, change in place and leave`, async (t) => {
    const client = await (await Daemon.start(t)).connect({ encoding });
    await client.request("component.define", { name: "A", fields: { x: "f32" } });
    await client.request("component.define", { name: "B", fields: { n: "u8" } });
    await client.request("spawn", { name: "ann", components: { A: {}, B: {} } });
    const mirror = await client.subscribe("A, ?B, ?ChildOf");
    const [row] = mirror.rows.values();
    const a = row?.components?.A;
    const found: unknown[] = [];
    mirror.on("enter", (entered) => found.push(entered))();
    assert.deepEqual(found, [row]);

    const log = record(mirror);
    await client.request("set", { entity: "ann", components: { A: { x: 0.1 }, B: { n: 2 } } });
    await client.request("spawn", { name: "bob", components: { A: {} } });
    await client.request("relate", { source: "ann", relation: "ChildOf", target: "bob" });
    await client.request("remove", { entity: "ann", components: ["B"] });
    const { tick } = await client.request("remove", { entity: "bob", components: ["A"] });
    assert.equal(mirror.rows.get(1), row);
    assert.deepEqual([a, mirror.tick], [{ x: 0.1 }, tick]);

    mirror.close();
    await client.request("spawn", { name: "cy", components: { A: {} } });
    assert.deepEqual(log, [
      ...["change ann A,B", "enter bob", "change ann ChildOf", "change ann B", "leave bob"],
      ...["leave ann", "end undefined"],
    ]);
  });

  test(`${encoding}: a listener sees the whole tick, and may close the mirror`, async (t) => {
    const client = await (await Daemon.start(t)).connect({ encoding });
    await failure(client.subscribe("Nope"), "bad_query");
    const mirror = await client.subscribe("");
    const log = record(mirror);
    mirror.on("enter", () => {
      assert.equal(mirror.rows.size, 2);
      mirror.close();
    });
    await client.request("spawn", { entities: [{ name: "a" }, { name: "b" }] });
    assert.deepEqual(
      log.map((line) => line.split(" ")[0]),
      ["enter", "enter", "leave", "leave", "end"],
    );
  });

  test(`${encoding}: names that every object has are just names`, async (t) => {
    const client = await (await Daemon.start(t)).connect({ encoding });
    const names = ["__proto__", "constructor"];
    const each = <T>(value: T): Record<string, T> =>
      Object.fromEntries(names.map((name) => [name, value]));
    for (const name of names)
      await client.request("component.define", { name, fields: each("u8" as const) });
    await client.request("spawn", { name: "a" });
    const query = "?__proto__, ?constructor";
    const mirror = await client.subscribe(query);
    for (const value of [1, 2]) {
      await client.request("set", { entity: "a", components: each(each(value)) });
      assert.deepEqual(mirror.rows.get(1)?.components, each(each(value)));
    }
    await client.request("remove", { entity: "a", components: names });
    assert.deepEqual(mirror.rows.get(1), { entity: 1, name: "a" });
  });
}

test("binary gives each f32 as the number that JSON gives", async (t) => {
  const client = await (await Daemon.start(t)).connect();
  const random = new Random(1);
  const some = (make: (i: number) => number, length = 3000): number[] =>
    Array.from({ length }, (_, i) => make(i));
  const floats = [
    ...some((i) => 2 ** (i - 149), 277),
    ...some((i) => 10 ** (i - 45), 84),
    ...some(() => random.float(32)),
    ...some(() => random.bits32() * 10 ** (random.below(22) - 15)),
    ...some(() => random.below(2 ** 24) / 2 ** random.below(24)),
    ...some(() => -random.below(1000) * 10 ** (random.below(24) - 8)),
  ];
  await client.request("component.define", { name: "F", fields: { x: "f32" } });
  const mirror = await client.subscribe("F");
  await client.request("spawn", { entities: floats.map((x) => ({ components: { F: { x } } })) });
  for (const [entity, row] of await freshRows(client, "F"))
    assert.deepEqual(mirror.rows.get(entity), row);
});

test("an observer gets each tick's events, and is told of a gap", async (t) => {
  const daemon = await Daemon.start(t);
  const relay = await daemon.relay();
  const client = await daemon.connect({ url: relay.url });
  const log: string[] = [];
  const observer = await client.observe((events, tick) =>
    log.push(...events.map(({ event, entity }) => `${event} ${entity} at ${tick}`)),
  );
  observer.on("gap", (tick) => log.push(`gap to ${tick}`));
  await client.request("spawn");
  relay.goDown();
  await daemon.ctl("-r", "arena", "spawn");
  await until(() => client.state === "reconnecting");
  relay.isDown = false;
  await client.request("delete", { entity: 2 });
  observer.close();
  await client.request("spawn");
  assert.deepEqual(log, ["spawn 1 at 1", "gap to 2", "delete 2 at 3"]);
});

test("a listener that throws is reported, and the mirror goes on", async (t) => {
  const { url, token } = await Daemon.start(t);
  const program = `
    import { connect } from "ecsd-client";
    process.on("uncaughtException", ({ message }) => console.log(message));
    const client = await connect({ url: "${url}", token: "${token}", room: "a", create: true });
    const mirror = await client.subscribe("");
    mirror.on("enter", () => { throw new Error("thrown"); });
    await client.request("spawn", { count: 2 });
    await client.request("ping");
    console.log(mirror.rows.size, client.state);
    client.close();`;
  const printed = await run(process.execPath, ["--input-type=module", "--eval", program], PACKAGE);
  assert.equal(printed, "thrown\nthrown\n2 online\n");
});

test("a subscription that the daemon ends is ended, and the others go on", async (t) => {
  const client = await (await Daemon.start(t, "--max-reply", "64KB")).connect();
  await client.request("component.define", { name: "Text", fields: { s: "string" } });
  const [log, other] = [record(await client.subscribe("Text")), await client.subscribe("")];
  await client.request("spawn", { components: { Text: { s: "x".repeat(200_000) } } });
  assert.deepEqual([log, other.rows.size], [["end limit"], 1]);
});
