/** Under seeded random commands, every mirror equals a fresh query, and its events say just how. */
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Client, Mirror, Row } from "ecsd-client";
import { defineWorld, QUERIES, randomCommand } from "./support/commands.js";
import { Daemon } from "./support/daemon.js";
import { ENCODINGS, freshRows, shadow } from "./support/mirrors.js";
import { Random } from "./support/random.js";
import { until } from "./support/waiting.js";

const SEEDS = Number(process.env.E2E_SEEDS ?? 2);
const ROUNDS = 120;

interface Watch {
  query: string;
  label: string;
  mirror: Mirror;
  copy: Map<number, Row>;
}

async function watchAll(client: Client): Promise<Watch[]> {
  const watches: Watch[] = [];
  for (const query of QUERIES) {
    for (const encoding of ENCODINGS) {
      const mirror = await client.subscribe(query, { encoding });
      watches.push({ query, label: `"${query}" in ${encoding}`, mirror, copy: shadow(mirror) });
    }
  }
  return watches;
}

async function assertFresh(client: Client, watches: Watch[], round: number): Promise<void> {
  const fresh = await Promise.all(watches.map(({ query }) => freshRows(client, query)));
  watches.forEach(({ label, mirror, copy }, i) => {
    const where = `${label}, round ${round}`;
    assert.deepEqual({ where, rows: mirror.rows }, { where, rows: fresh[i] });
    assert.deepEqual({ where, rows: copy }, { where, rows: fresh[i] });
  });
}

async function playRound(writer: Client, random: Random): Promise<void> {
  await writer.batch(Array.from({ length: 1 + random.below(12) }, () => randomCommand(random)));
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`seed ${seed}: with late joiners, outages and kills`, async (t) => {
    const random = new Random(seed);
    const daemon = await Daemon.start(t);
    const [steady, flaky] = [await daemon.relay(), await daemon.relay()];
    const writer = await daemon.connect({ url: steady.url });
    const reader = await daemon.connect({ url: flaky.url });
    await defineWorld(writer);
    const [own, others] = [await watchAll(writer), await watchAll(reader)];

    for (let round = 1; round <= ROUNDS; round++) {
      await playRound(writer, random);
      await assertFresh(writer, own, round);
      if (round % 20 === 10) {
        flaky.goDown();
        await until(() => reader.state === "reconnecting");
      } else if (round % 20 === 15) {
        flaky.isDown = false;
      } else if (round % 20 < 10) {
        await assertFresh(reader, others, round);
      }
      if (round === 25) others.push(...(await watchAll(reader)));
      if (round === 65)
        await writer.request("component.define", {
          name: "Floats",
          fields: { f: "f32", d: "f64", added: "u8" },
        });
      if (round % 40 === 5) {
        const epochs: number[] = [];
        const unlisten = [writer, reader].map((c) =>
          c.on("join", ({ epoch }) => epochs.push(epoch)),
        );
        const unanswered = playRound(writer, random).catch(() => {});
        await daemon.restart("SIGKILL");
        await unanswered;
        await until(() => epochs.length === 2);
        for (const stop of unlisten) stop();
      }
    }
    assert.ok(own.every(({ mirror }) => mirror.tick > ROUNDS / 2));
  });
}

test("a reader that stalls skips ahead, and misses nothing", async (t) => {
  const random = new Random(0);
  const daemon = await Daemon.start(t, "--max-output", "64KB");
  const relay = await daemon.relay();
  const [writer, reader] = [await daemon.connect(), await daemon.connect({ url: relay.url })];
  await defineWorld(writer);
  await writer.request("spawn", { name: "ballast", components: { Ints: {}, Text: {} } });
  const watches = await watchAll(reader);
  const ballast = await reader.subscribe("Text");
  let updates = 0;
  ballast.on("update", () => updates++);
  reader.on("state", () => assert.equal(reader.state, "closed"));

  relay.stall();
  for (let round = 0; round < ROUNDS; round++) {
    await playRound(writer, random);
    // Enough in all to fill the kernel's buffers several times over.
    const s = `${round}`.padEnd(100_000);
    await writer.request("set", { entity: "ballast", components: { Text: { s } } });
  }
  relay.resume();
  await assertFresh(reader, watches, ROUNDS);
  assert.ok(updates < ROUNDS, "it never fell behind");
});
