/** Prints what each view costs the browser and a large, moving room. It judges no timing. */
import { test } from "node:test";
import type { Client } from "ecsd-client";
import { Daemon } from "../../typescript/test/support/daemon.js";
import { button, rowsOf, visit } from "./support.js";

const MEASURED_MS = 5000;
const SECTORS = 10;
const VIEWS = [
  "overview",
  "tree",
  "graph",
  "plot",
  "query&query=Position,ChildOf",
  "events&entity=%231",
];

async function populate(admin: Client, entities: number): Promise<void> {
  await admin.request("room.create", { name: "large", durable: false });
  await admin.join("large");
  await admin.request("component.define", { name: "Position", fields: { x: "f32", y: "f32" } });
  for (const sector of (await admin.request("spawn", { count: SECTORS })).entities)
    await admin.request("spawn", {
      count: entities / SECTORS,
      components: { Position: {} },
      relations: { ChildOf: sector },
    });
  await admin.request("update", {
    query: "",
    set: { "Position.x": "random()", "Position.y": "random()" },
  });
  await admin.request("system.define", {
    name: "move",
    query: "",
    set: { "Position.x": "Position.x + Position.y * dt" },
  });
  await admin.request("room.configure", { tick_rate: 60 });
}

/** Runs in the page: scrolls the view's list, if it has one, and gives the gaps between frames. */
async function frameGaps(duration: number): Promise<number[]> {
  const gaps: number[] = [];
  const start = await new Promise(requestAnimationFrame);
  for (let last = start; last < start + duration; ) {
    document.querySelector(".view > .list, .query > .list")?.scrollBy(0, 20);
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps.sort((a, b) => a - b);
}

for (const entities of [100_000, 1_000_000])
  test(`${entities} entities at 60 Hz`, async (t) => {
    const daemon = await Daemon.start(t);
    const admin = await daemon.connect();
    await populate(admin, entities);
    const page = await visit(t, daemon.port, `token=${daemon.token}`);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const cpuMs = async (): Promise<number> => {
      const { metrics } = await devtools.send("Performance.getMetrics");
      return (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN) * 1000;
    };
    for (const view of VIEWS) {
      const before = await admin.request("room.info");
      await page.goto(new URL(`#room=large&view=${view}`, page.url()).href);
      if (view === "tree") await button(rowsOf(page, "Tree").first(), "Children").click();
      const cpuBefore = await cpuMs();
      const gaps = await page.evaluate(frameGaps, MEASURED_MS);
      const cpu = ((await cpuMs()) - cpuBefore) / gaps.length;
      const after = await admin.request("room.info");
      const gap = (share: number) => gaps[Math.floor(gaps.length * share)]?.toFixed(1);
      t.diagnostic(
        `${view}: frame p50 ${gap(0.5)} ms, p95 ${gap(0.95)} ms, CPU ${cpu.toFixed(1)} ms; ` +
          `the room dropped ${after.dropped_frames - before.dropped_frames} and ran ${after.frame - before.frame}`,
      );
    }
  });
