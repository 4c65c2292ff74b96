/** Draws what is nearby: one's own ship as predicted, and all else interpolated, a little late. */
import { blendFields, type Entity, Interpolator } from "ecsd-client";
import type { Player, Thing } from "../player.js";
import { bearing, distance, type Point, SIGHT, TICK_RATE } from "../rules.js";
import { colourOf, type Pen, penFor, TURN } from "./paint.js";
import { Particles } from "./particles.js";
import { drawRadar } from "./radar.js";
import * as sprites from "./sprites.js";

type Pose = Thing["components"]["Position"];

/** A longer move than this is a relaunch, and is not drawn as flight. */
const TELEPORT = 150;
/** Things fade over this much of the edge of sight, so that they do not pop in and out. */
const HAZE = 70;

function blendPoses(from: Pose, to: Pose, fraction: number): Pose {
  if (distance(from, to) > TELEPORT) return to;
  const angle = to.angle - Math.round((to.angle - from.angle) / TURN) * TURN;
  return blendFields(from, { ...to, angle }, fraction);
}

export class Scene {
  readonly #poses: Interpolator<Thing, "Position">;
  readonly #particles = new Particles();
  readonly #lastDrawn = new Map<Entity, Point>();
  #camera: Point;

  constructor(
    private readonly player: Player,
    private readonly view: HTMLCanvasElement,
    private readonly radar: HTMLCanvasElement,
  ) {
    const { nearby, cargo, client } = player;
    this.#camera = player.position;
    this.#poses = new Interpolator(nearby, "Position", { tickRate: TICK_RATE, blend: blendPoses });
    nearby.on("leave", ({ entity }) => this.#lastDrawn.delete(entity));
    client.onMessage("effect", (effect) => this.#particles.show(effect));
    cargo.on("enter", ({ components }) =>
      this.#particles.burst(this.#camera, colourOf(components.Item.kind), 8, 46),
    );
  }

  /** `now` is in milliseconds, and `elapsed` in seconds. */
  draw(now: number, elapsed: number, aim: number): void {
    this.#follow(elapsed);
    const pen = penFor(this.view);
    this.#drawMap(pen, this.#frame(pen), now / 1000);
    this.#particles.draw(pen, elapsed);

    const things = [...this.player.nearby.rows.values()];
    const layer = ({ components }: Thing): number => (components.Pilot ? 1 : 0);
    for (const thing of things.sort((a, b) => layer(a) - layer(b))) {
      const isMine = thing === this.player.ship;
      const pose = isMine ? { ...this.#camera, angle: aim } : this.#poses.get(thing.entity, now);
      if (pose && !thing.components.Wrecked) this.#drawThing(pen, thing, pose, now / 1000);
    }
    drawRadar(this.radar, this.player, this.#camera);
  }

  /** The prediction moves in steps, and jumps when it is corrected. This smooths both. */
  #follow(elapsed: number): void {
    const goal = this.player.position;
    const share = distance(this.#camera, goal) > TELEPORT ? 1 : 1 - Math.exp(-elapsed * 20);
    this.#camera = blendFields(this.#camera, goal, share);
  }

  /** Any window shows about as much: the edge of sight is near its corners. Gives half its size. */
  #frame(pen: Pen): Point {
    const { width, height } = this.view;
    const scale = Math.max(Math.hypot(width, height) / 2 / SIGHT, 0.6 * devicePixelRatio);
    pen.setTransform(scale, 0, 0, scale, width / 2, height / 2);
    pen.translate(-this.#camera.x, -this.#camera.y);
    return { x: width / 2 / scale, y: height / 2 / scale };
  }

  #drawMap(pen: Pen, reach: Point, time: number): void {
    sprites.drawFloor(pen, this.#camera, reach);
    sprites.drawStars(pen, this.#camera, reach);
    for (const { entity, name = "", components } of this.player.map.rows.values()) {
      const { Circle, Rock } = components;
      if (distance(Circle, this.#camera) > SIGHT + 2 * Circle.radius) continue;
      if (Rock) sprites.drawRock(pen, Circle, entity);
      else sprites.drawBase(pen, Circle, name, time);
    }
  }

  #drawThing(pen: Pen, thing: Thing, pose: Pose, time: number): void {
    const { Item, Bolt, Pilot, Hull, Away } = thing.components;
    const colour = colourOf(this.player.teamOf(thing));
    const clarity = Math.min(Math.max((SIGHT - distance(pose, this.#camera)) / HAZE, 0), 1);
    pen.globalAlpha = Away ? clarity * 0.35 : clarity;
    if (Item) sprites.drawItem(pen, pose, Item.kind, time + (thing.entity % 97));
    if (Bolt) sprites.drawBolt(pen, pose, pose.angle, colour);
    if (!Pilot) return;

    const before = this.#lastDrawn.get(thing.entity) ?? pose;
    if (distance(before, pose) < TELEPORT) this.#particles.trail(before, pose, colour);
    this.#lastDrawn.set(thing.entity, pose);
    sprites.drawShip(pen, pose, pose.angle, colour);
    sprites.drawTag(pen, pose, Pilot.name, Hull?.left ?? 0, colour);

    const home = thing === this.player.ship && this.player.baseOf(thing)?.components.Circle;
    if (home && this.player.treasures > 0 && distance(pose, home) > home.radius)
      sprites.drawArrow(pen, pose, bearing(pose, home), colour);
  }
}
