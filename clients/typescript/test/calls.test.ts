/** Calls, batches and errors. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, EcsdError, httpClient, type Message } from "ecsd-client";
import { Daemon } from "./support/daemon.js";
import { failure, until } from "./support/waiting.js";

test("pipelined calls are carried out in order, even those made before connecting", async (t) => {
  const client = (await Daemon.start(t)).client();
  assert.equal(client.state, "connecting");
  const params = { name: "" };
  const spawns = Array.from({ length: 200 }, (_, i) => {
    params.name = `e${i}`;
    return client.request("spawn", params);
  });
  const counted = client.request("query", { query: "", return: "count" });
  assert.deepEqual(
    (await Promise.all(spawns)).map(({ entity }) => entity),
    spawns.map((_, i) => i + 1),
  );
  assert.equal((await counted).count, 200);
  assert.equal(client.role, "admin");
});

test("a batch lands in one tick, and its members fail alone", async (t) => {
  const client = await (await Daemon.start(t)).connect();
  const [first, second, third] = await client.batch([
    { method: "spawn", params: { name: "a" } },
    { method: "spawn", params: { name: "a" } },
    { method: "spawn" },
  ]);
  assert.deepEqual(first, { entity: 1, tick: 1 });
  assert.equal(second instanceof EcsdError && second.kind, "conflict");
  assert.deepEqual(third, { entity: 2, tick: 1 });
  assert.deepEqual(await client.batch([]), []);
});

test("errors carry their kind and their place", async (t) => {
  const client = await (await Daemon.start(t)).connect();
  const bad = await failure(client.request("query", { query: "ChildOf, Nope" }), "bad_query");
  assert.deepEqual([bad.code, bad.offset], [-32008, 9]);
  const transaction = client.request("transaction", {
    commands: [{ method: "spawn" }, { method: "get", params: { entity: "nobody" } }],
  });
  assert.equal((await failure(transaction, "not_found")).index, 1);
  await failure(client.raw("nonsense"), "unknown_method");
  assert.match((await failure(client.raw("leave"), "invalid_request")).message, /leave\(\)/);
});

test("a message that the daemon cannot read fails only its own call", async (t) => {
  const client = await (await Daemon.start(t)).connect();
  const warnings: EcsdError[] = [];
  client.on("warning", (warning) => warnings.push(warning));
  const deep = JSON.parse(`${"[".repeat(100)}${"]".repeat(100)}`);
  for (const value of [deep, "\0", "\ud800"]) {
    client.input("any", { value });
    const good = client.request("spawn");
    await assert.rejects(client.request("context.set", { values: { value } }), EcsdError);
    await good;
  }
  await until(() => warnings.length === 3);
  assert.equal((await client.request("room.info")).entities, 3);
});

test("a first attempt that fails is not repeated, and says why", async (t) => {
  const daemon = await Daemon.start(t);
  await failure(daemon.connect({ token: "x".repeat(40), room: "arena" }), "unauthorized");
  await failure(daemon.connect({ room: "nowhere", create: false }), "not_found");
  const noToken = daemon.connect({ token: () => Promise.reject(new Error("not signed in")) });
  assert.match((await failure(noToken, "disconnected")).message, /not signed in/);

  const relay = await daemon.relay();
  relay.goDown();
  const client = daemon.client({ url: relay.url });
  const waiting = failure(client.request("spawn"), "offline");
  assert.match((await failure(client.ready, "disconnected")).message, /cannot connect to ws:/);
  await waiting;
  assert.equal(client.state, "closed");
});

test("bad options are refused by name", () => {
  const url = "ws://127.0.0.1:1";
  assert.throws(() => new Client({ url: "127.0.0.1:1", token: "x" }), /url must/);
  assert.throws(() => new Client({ url, token: "" }), /token must/);
  assert.throws(() => new Client({ url, token: "x", linkTimeout: Infinity }), /linkTimeout must/);
});

test("the room comes from the option, else the URL, else the token", async (t) => {
  const daemon = await Daemon.start(t);
  const room = "año 1/2?";
  const admin = await daemon.connect({ room });
  const url = `http://127.0.0.1:${daemon.port}/rooms/${encodeURIComponent(room)}`;
  const { token } = await admin.request("token.create", { role: "reader", room });
  assert.equal((await daemon.connect({ url })).room, "arena");
  assert.equal((await daemon.connect({ url, token: daemon.token })).room, room);
  assert.equal((await daemon.connect({ token })).room, room);
  assert.equal((await daemon.connect({ token: daemon.token })).room, undefined);
});

test("moving to another room, failing to, or losing it ends the mirrors", async (t) => {
  const daemon = await Daemon.start(t);
  const client = await daemon.connect();
  const log: string[] = [];
  client.on("leave", (cause) => log.push(`out ${cause?.kind}`));
  const watch = async (room: string): Promise<void> => {
    await client.join(room, { create: true });
    (await client.subscribe("")).on("end", (cause) => log.push(`${room} ${cause?.kind}`));
  };
  await watch("a");
  await watch("b");
  await failure(client.join("nowhere"), "not_found");
  await watch("c");
  await daemon.ctl("room.delete", "c");
  await until(() => client.room === undefined);
  assert.deepEqual(log, [
    "out undefined",
    ...["a undefined", "out undefined"],
    ...["b not_found", "out not_found"],
    ...["c not_found", "out not_found"],
  ]);
  assert.equal(client.state, "online");
});

test("messages arrive whole, and by name", async (t) => {
  const client = await (await Daemon.start(t)).connect();
  const all: Message[] = [];
  const chat: unknown[] = [];
  client.on("message", (message) => all.push(message));
  const unlisten = client.onMessage("chat", (data) => chat.push(data));
  const { tick } = await client.request("emit", { name: "chat", data: ["hi"] });
  await client.request("emit", { name: "bell" });
  unlisten();
  await client.request("emit", { name: "chat", data: "unheard" });
  assert.deepEqual(all[0], { name: "chat", data: ["hi"], tick });
  assert.deepEqual([all.length, chat], [3, [["hi"]]]);
});

test("the HTTP client calls, fails by kind, and does not retry", async (t) => {
  const daemon = await Daemon.start(t);
  const relay = await daemon.relay();
  const http = httpClient({ url: relay.url, token: daemon.token, room: "año 1/2?" });
  await failure(http.request("spawn"), "not_found");
  assert.deepEqual((await http.request("room.list")).rooms, []);
  await http.request("room.create", { name: "año 1/2?" });
  assert.deepEqual(await http.request("spawn"), { entity: 1, tick: 1 });
  await failure(httpClient({ url: daemon.url, token: "x" }).request("room.list"), "unauthorized");

  relay.goDown();
  await failure(http.request("spawn"), "outcome_unknown");
  await failure(http.request("schema"), "disconnected");
});

test("only a method that can outlast its link has an unknown outcome", async (t) => {
  const daemon = await Daemon.start(t);
  const relay = await daemon.relay();
  const http = httpClient({ url: relay.url, token: daemon.token });
  const { methods } = await http.request("rpc.discover");
  const lasting =
    /^(leave|snapshot\.delete|transfer\.write|room\.(create|match|delete|configure|pause|resume|step|reset|reload|snapshot|restore|fork))$/;
  relay.goDown();
  for (const { name, "x-effect": effect } of methods) {
    const { kind } = await http.request(name as "ping").then(
      () => assert.fail(name),
      (error) => error,
    );
    const expected = effect === "write" || lasting.test(name) ? "outcome_unknown" : "disconnected";
    assert.equal(kind, expected, name);
  }
});
