/** A room's past, and what a restore does to the clients that are in it. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { httpClient } from "ecsd-client";
import { Daemon } from "./support/daemon.js";
import { ENCODINGS } from "./support/mirrors.js";
import { SCRIPTS, scratchFolder, writeFiles } from "./support/programs.js";
import { until } from "./support/waiting.js";

test("a restore changes the epoch, resets mirrors, and is a gap to observers", async (t) => {
  const client = await (await Daemon.start(t)).connect();
  const { entity } = await client.request("spawn", { name: "kept" });
  const { snapshot } = await client.request("room.snapshot");
  const lost = await client.request("spawn", { name: "lost" });
  const mirrors = await Promise.all(
    ENCODINGS.map((encoding) => client.subscribe("", { encoding })),
  );
  const heard: unknown[] = [];
  const observer = await client.observe((events) => heard.push(events));
  observer.on("gap", (tick) => heard.push(`gap at ${tick}`));
  client.on("restored", (membership) => heard.push(membership));
  const before = client.epoch;

  const { epoch } = await client.request("room.restore", { snapshot });
  assert.notEqual(epoch, before);
  assert.equal(client.epoch, epoch);
  const tick = lost.tick + 1;
  assert.deepEqual(heard, [{ room: "arena", epoch, tick }, `gap at ${tick}`]);
  for (const mirror of mirrors) assert.deepEqual([...mirror.rows.keys()], [entity]);
});

test("a player who came after the snapshot learns its new seat", async (t) => {
  const daemon = await Daemon.start(t, "--scripts", SCRIPTS);
  const { room, token } = await httpClient(daemon).match({ script: "walk", subject: "ann" });
  const admin = await daemon.connect({ room });
  const { snapshot } = await admin.request("room.snapshot");
  const late = await admin.request("token.create", { role: "player", room, subject: "ben" });
  const [ann, ben] = [await daemon.connect({ token }), await daemon.connect({ token: late.token })];
  const oldSeat = ben.seat;

  const { epoch } = await admin.request("room.restore", { snapshot });
  await until(() => ann.epoch === epoch && ben.epoch === epoch);
  assert.notEqual(ben.seat, oldSeat);
  assert.equal((await admin.request("why", { entity: ben.seat ?? 0 })).alive, true);
});

test("the past can be compared, explained and forked", async (t) => {
  const client = await (await Daemon.start(t)).connect();
  const ship = await client.request("spawn", { name: "ship" });
  const pilot = await client.request("spawn", { name: "pilot", relations: { ChildOf: "ship" } });
  const { tick } = await client.request("delete", { entity: "ship" });

  const { deleted } = await client.request("why", { entity: "pilot" });
  assert.equal(deleted?.tick, tick);
  assert.deepEqual(deleted?.cascade, [{ relation: "ChildOf", entity: ship.entity, name: "ship" }]);
  assert.equal((await client.request("room.diff", { from: pilot.tick })).counts.delete, 2);
  assert.ok((await client.request("room.history")).oldest_tick <= ship.tick);
  const fork = await client.request("room.fork", { name: "copy", tick: pilot.tick });
  assert.equal(fork.from.tick, pilot.tick);
});

test("a hook's deletion names the change that set it off", async (t) => {
  const scripts = scratchFolder(t);
  writeFiles(scripts, {
    "doom.lua": 'room.component("Doomed") room.on_add("Doomed", function(e) room.delete(e) end)',
  });
  const daemon = await Daemon.start(t, "--scripts", scripts);
  const admin = await daemon.connect({ token: daemon.token });
  await admin.request("room.create", { name: "doom", script: "doom" });
  await admin.join("doom");
  const { entity } = await admin.request("spawn", { components: { Doomed: {} } });

  const change = (await admin.request("why", { entity })).deleted?.set_off_by;
  assert.deepEqual(
    [change?.event, change?.entity, change?.component, change?.role, change?.method],
    ["add", entity, "Doomed", "admin", "spawn"],
  );
});
