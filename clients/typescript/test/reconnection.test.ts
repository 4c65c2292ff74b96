/** What happens to calls, mirrors and tokens when a link fails. */
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Client, ClientOptions } from "ecsd-client";
import { Daemon } from "./support/daemon.js";
import { ENCODINGS, record } from "./support/mirrors.js";
import type { Relay } from "./support/relay.js";
import { failure, until } from "./support/waiting.js";

interface Scene {
  daemon: Daemon;
  relay: Relay;
  /** Behind the relay. */
  client: Client;
  /** Not behind it. */
  other: Client;
  goOffline(): Promise<void>;
  count(): Promise<number>;
}

async function setUp(t: TestContext, options?: Partial<ClientOptions>): Promise<Scene> {
  const daemon = await Daemon.start(t);
  const relay = await daemon.relay();
  const other = await daemon.connect({ reconnect: false });
  const client = await daemon.connect({ url: relay.url, ...options });
  const goOffline = async (): Promise<void> => {
    relay.goDown();
    await until(() => client.state !== "online");
  };
  const count = async (): Promise<number> => (await other.request("room.info")).entities;
  return { daemon, relay, client, other, goOffline, count };
}

test("a write that was sent and not answered is never sent again", async (t) => {
  const { relay, client, count } = await setUp(t);
  const states: string[] = [];
  client.on("state", (state, cause) => states.push(`${state} ${cause?.kind}`));
  relay.stall();
  const lost = Promise.all([
    failure(client.request("spawn"), "outcome_unknown"),
    failure(client.request("schema"), "disconnected"),
    failure(client.batch([{ method: "schema" }, { method: "spawn" }]), "outcome_unknown"),
    failure(client.batch([{ method: "schema" }]), "disconnected"),
    failure(client.subscribe(""), "disconnected"),
    failure(client.raw("from.the.future"), "outcome_unknown"),
  ]);
  await until(async () => (await count()) === 2);
  relay.cut();
  assert.match((await lost)[0].message, /outcome is unknown/);
  assert.equal((await client.request("room.info")).entities, 2);
  assert.deepEqual(states, ["reconnecting disconnected", "online undefined"]);
});

test("calls made offline wait and are sent once, and inputs are dropped", async (t) => {
  const { relay, client, goOffline } = await setUp(t);
  await goOffline();
  const waiting = Promise.all([
    client.request("spawn"),
    client.subscribe(""),
    client.request("spawn"),
  ]);
  assert.equal(client.input("move"), undefined);
  relay.isDown = false;
  const [first, mirror, second] = await waiting;
  assert.deepEqual([first.entity, second.entity, [...mirror.rows.keys()]], [1, 2, [1, 2]]);
});

test("calls that wait too long are refused, and never sent", async (t) => {
  const { relay, client, goOffline } = await setUp(t, { offlineTimeout: 20 });
  await goOffline();
  await Promise.all([
    failure(client.request("spawn"), "offline"),
    failure(client.join("b"), "offline"),
  ]);
  relay.isDown = false;
  await until(() => client.state === "online");
  const { name, entities } = await client.request("room.info");
  assert.deepEqual([name, entities], ["arena", 0]);
});

test("closing settles every call, and is final", async (t) => {
  const { client, other, goOffline } = await setUp(t);
  const sent = failure(other.request("spawn"), "outcome_unknown");
  other.close();
  await goOffline();
  const waiting = failure(client.request("spawn"), "offline");
  client.close();
  await Promise.all([sent, waiting, failure(client.request("ping"), "offline")]);
  assert.deepEqual([client.state, client.room, other.state], ["closed", undefined, "closed"]);
});

for (const encoding of ENCODINGS) {
  test(`${encoding}: a mirror reports only what differs after an outage`, async (t) => {
    const { relay, client, other, goOffline } = await setUp(t, { encoding });
    await other.request("component.define", { name: "A", fields: { x: "f32" } });
    await other.request("view.define", { name: "all", query: "" });
    const entities = ["same", "back", "moved", "gone"].map((name) => ({
      name,
      components: { A: {} },
    }));
    await other.request("spawn", { entities });
    const log = record(await client.subscribe("A, ?ChildOf"));
    const viewLog = record(await client.view("all"));

    await goOffline();
    for (const x of [1, 0])
      await other.request("set", { entity: "back", components: { A: { x } } });
    await other.request("set", { entity: "moved", components: { A: { x: 1 } } });
    await other.request("delete", { entity: "gone" });
    await other.request("spawn", { name: "new", components: { A: {} } });
    await other.request("view.delete", { name: "all" });
    relay.isDown = false;
    await until(() => client.state === "online");
    assert.deepEqual(log, ["leave gone", "enter new", "change moved A"]);
    assert.equal(viewLog.at(-1), "end not_found");
  });

  test(`${encoding}: what a crash took back is taken out of the mirror`, async (t) => {
    const { daemon, relay, client, other, goOffline } = await setUp(t, { encoding });
    await other.request("room.create", { name: "memory", durable: false });
    await client.join("memory");
    await client.request("spawn", { name: "lost" });
    const log = record(await client.subscribe(""));
    await goOffline();
    await daemon.restart();
    await daemon.ctl("room.create", "memory");
    await daemon.ctl("-r", "memory", "spawn", "heir");
    relay.isDown = false;
    await until(() => client.state === "online");
    assert.deepEqual(log, ["leave lost", "enter heir"]);
    assert.equal(other.state, "closed");
  });
}

test("a room that was deleted meanwhile leaves the client online in none", async (t) => {
  const { relay, client, other, goOffline } = await setUp(t, { create: false });
  const log = record(await client.subscribe(""));
  await goOffline();
  await other.request("room.delete", { name: "arena" });
  relay.isDown = false;
  await failure(client.request("spawn"), "no_room");
  assert.deepEqual([client.room, log], [undefined, ["end not_found"]]);
});

test("a link that has gone silent is noticed and replaced", async (t) => {
  const { relay, client } = await setUp(t, { linkTimeout: 2000 });
  relay.stall();
  assert.match((await failure(client.request("ping"), "disconnected")).message, /silent/);
  await until(() => client.state === "online");
});

test("attempts are made ever more rarely", async (t) => {
  const { relay, goOffline } = await setUp(t, { reconnect: { minDelay: 8, maxDelay: 1000 } });
  await goOffline();
  await until(() => relay.arrivals.length > 6);
  const [fifth = 0, sixth = 0] = relay.arrivals.slice(5);
  // A slow machine only makes it longer. Half of 8 * 2^5 is the least, less a timer's rounding.
  assert.ok(sixth - fifth > 120, `${sixth - fifth} ms`);
});

test("a token is renewed before it expires, even if one try fails", async (t) => {
  const { daemon, other } = await setUp(t);
  const issue = (ttl: number) =>
    other.request("token.create", { role: "writer", room: "arena", ttl });
  const [brief, lasting] = [await issue(5), await issue(3600)];
  const tokens = [brief.token, undefined, lasting.token];
  const token = (): string => tokens.shift() ?? assert.fail("the backend is busy");
  const client = await daemon.connect({ token, reconnect: false });
  const warnings: string[] = [];
  client.on("warning", ({ message }) => warnings.push(message));
  const mirror = await client.subscribe("");
  await until(() => Date.now() > brief.exp * 1000);
  await client.request("spawn");
  assert.deepEqual([tokens, mirror.rows.size], [[], 1]);
  assert.match(warnings.join(), /the backend is busy/);
});

test("a renewed token with other rights gets a new link, and the mirrors follow", async (t) => {
  const { daemon, other } = await setUp(t);
  let role: "reader" | "writer" = "reader";
  const token = async (): Promise<string> => {
    const ttl = role === "reader" ? 3 : 3600;
    return (await other.request("token.create", { role, room: "arena", ttl })).token;
  };
  const client = await daemon.connect({ token });
  const mirror = await client.subscribe("");
  role = "writer";
  await new Promise((resolve) => client.on("join", resolve));
  await client.request("spawn");
  assert.equal(mirror.rows.size, 1);
});

test("a fixed token that expires closes the client", async (t) => {
  const { daemon, other } = await setUp(t);
  const { token } = await other.request("token.create", { role: "reader", room: "arena", ttl: 1 });
  const client = daemon.client({ token });
  const causes: unknown[] = [];
  client.on("state", (state, cause) => state === "closed" && causes.push(cause?.kind));
  await until(() => client.state === "closed");
  assert.deepEqual(causes, ["unauthorized"]);
});

test("calls that wait for one room are not sent to the next token's", async (t) => {
  const { daemon, relay, other } = await setUp(t);
  await other.request("room.create", { name: "next" });
  let room = "arena";
  const token = async (): Promise<string> =>
    (await other.request("token.create", { role: "writer", room })).token;
  const client = await daemon.connect({ url: relay.url, token });
  relay.goDown();
  await until(() => client.state === "reconnecting");
  room = "next";
  relay.isDown = false;
  await failure(client.request("spawn"), "offline");
  const { name, entities } = await client.request("room.info");
  assert.deepEqual([name, entities], ["next", 0]);
});
