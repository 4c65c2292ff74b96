/** The interpolator, on a room that is stepped by hand and a clock that is set by hand. */
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { type Client, Interpolator, type Mirror } from "ecsd-client";
import { Daemon } from "./support/daemon.js";
import { until } from "./support/waiting.js";

/** Ten frames a second, which are played 200 ms late. */
class Film {
  readonly positions: Interpolator<{ entity: number; components?: Record<string, object> }, "At">;
  #now = 0;
  #frame = 0;

  private constructor(
    readonly client: Client,
    mirror: Mirror<never>,
    span?: number,
  ) {
    this.positions = new Interpolator(mirror, "At", { tickRate: 10, span, now: () => this.#now });
  }

  static async start(t: TestContext, span?: number): Promise<Film> {
    const client = await (await Daemon.start(t)).connect();
    await client.request("component.define", { name: "At", fields: { x: "f32", far: "bool" } });
    await client.request("component.define", { name: "Speed", fields: { x: "f32" } });
    const set = { "At.x": "At.x + Speed.x", "At.far": "At.x + Speed.x > 15" };
    await client.request("system.define", { name: "move", query: "At, Speed", set });
    await client.request("spawn", { components: { At: {}, Speed: {} } });
    return new Film(client, (await client.subscribe("?At")) as Mirror<never>, span);
  }

  /** Runs frames at this speed, each of which arrives this many milliseconds late. */
  async run(frames: number, x: number, lateness = 0): Promise<void> {
    await this.client.request("set", { entity: 1, components: { Speed: { x } } });
    for (let i = 0; i < frames; i++) {
      this.#now = ++this.#frame * 100 + lateness;
      await this.client.request("room.step");
    }
  }

  xAt(...times: number[]): unknown[] {
    return times.map((time) => (this.positions.get(1, time) as { x: number } | undefined)?.x);
  }
}

test("numbers are blended between frames, and stop at the last", async (t) => {
  const film = await Film.start(t);
  await film.run(3, 10);
  assert.deepEqual(film.xAt(0, 250, 300, 375, 500, 9000), [0, 5, 10, 17.5, 30, 30]);
  assert.deepEqual(film.positions.get(1, 375), { x: 17.5, far: false });
  assert.deepEqual(film.positions.get(1, 400), { x: 20, far: true });
});

test("what has stood still starts from the frame before it moved", async (t) => {
  const film = await Film.start(t);
  await film.run(1, 10);
  await film.run(18, 0);
  await film.run(1, 10);
  assert.deepEqual(film.xAt(2000, 2100, 2150, 2200), [10, 10, 15, 20]);
});

test("a change is spread over the span", async (t) => {
  const film = await Film.start(t, 2);
  await film.run(9, 0);
  await film.run(1, 10);
  assert.deepEqual(film.xAt(1100, 1200, 1300), [0, 5, 10]);
});

test("one late frame hardly moves the playback, and a pause is caught up with", async (t) => {
  const film = await Film.start(t);
  await film.run(3, 10);
  await film.run(1, 10, 80);
  assert.deepEqual(film.xAt(504), [30]);
  await film.run(1, 10, 60_000);
  assert.deepEqual(film.xAt(60_650), [45]);
});

test("there is no value without the component or the row", async (t) => {
  const { client, positions } = await Film.start(t);
  await client.request("remove", { entity: 1, components: ["At"] });
  assert.equal(positions.get(1), undefined);
  await client.request("set", { entity: 1, components: { At: { x: 7 } } });
  assert.deepEqual(positions.get(1), { x: 7, far: false });
  await client.request("delete", { entity: 1 });
  assert.equal(positions.get(1), undefined);
});

test("values from frames that a crash took back are forgotten", async (t) => {
  const daemon = await Daemon.start(t);
  const relay = await daemon.relay();
  const buildRoom = async (x: number): Promise<void> => {
    await daemon.ctl("room.create", "brief", "--durable", "false");
    await daemon.ctl("-r", "brief", "component.define", "At", '{"x": "f32"}');
    await daemon.ctl("-r", "brief", "spawn", "--components", `{"At": {"x": ${x}}}`);
  };
  await buildRoom(1);
  const client = await daemon.connect({ url: relay.url, room: "brief" });
  const mirror = await client.subscribe("At");
  const positions = new Interpolator(mirror, "At", { tickRate: 10, now: () => 0 });
  await client.request("room.step", { frames: 50 });
  await client.request("set", { entity: 1, components: { At: { x: 2 } } });

  relay.goDown();
  await daemon.restart();
  await buildRoom(2);
  relay.isDown = false;
  await until(() => mirror.frame === 0);
  assert.deepEqual(positions.get(1), { x: 2 });
});
