/** Sparks, trails and shock waves. They are only for show, so the room knows nothing of them. */
import type { Effect } from "../player.js";
import type { Point } from "../rules.js";
import { circle, colourOf, fill, type Pen, stroke, TURN } from "./paint.js";

interface Particle extends Point {
  velocity: Point;
  colour: string;
  size: number;
  lifetime: number;
  age: number;
  isWave?: boolean;
}

/** A tab in the background gets messages, but no frames in which they would die down. */
const MOST = 1200;
const STILL = { x: 0, y: 0 };
const EFFECTS: Record<Effect["kind"], { sparks: number; radius: number; colour?: string }> = {
  spark: { sparks: 6, radius: 22 },
  hit: { sparks: 14, radius: 48 },
  wreck: { sparks: 60, radius: 170 },
  repair: { sparks: 16, radius: 70, colour: colourOf("patch") },
  unload: { sparks: 36, radius: 130, colour: colourOf("gem") },
};

export class Particles {
  #all: Particle[] = [];

  show({ kind, team, x, y }: Effect): void {
    const { sparks, radius, colour = colourOf(team) } = EFFECTS[kind];
    this.burst({ x, y }, colour, sparks, radius);
  }

  burst({ x, y }: Point, colour: string, sparks: number, radius: number): void {
    this.#add({ x, y, velocity: STILL, colour, size: radius, lifetime: 0.45, isWave: true });
    for (let spark = 0; spark < sparks; spark++) {
      const angle = Math.random() * TURN;
      const speed = radius * (1 + 3 * Math.random());
      this.#add({
        x,
        y,
        velocity: { x: Math.cos(angle) * speed, y: Math.sin(angle) * speed },
        colour: spark % 4 ? colour : "#ffffff",
        size: 2 + 3 * Math.random(),
        lifetime: 0.3 + 0.5 * Math.random(),
      });
    }
  }

  /** Evenly spaced, whatever the frame rate. */
  trail(from: Point, to: Point, colour: string): void {
    const puffs = Math.hypot(to.x - from.x, to.y - from.y) / 2.5;
    for (let puff = Math.random(); puff < puffs; puff++) {
      const x = from.x + ((to.x - from.x) * puff) / puffs;
      const y = from.y + ((to.y - from.y) * puff) / puffs;
      this.#add({ x, y, velocity: STILL, colour: `${colour}24`, size: 8, lifetime: 0.5 });
    }
  }

  draw(pen: Pen, elapsed: number): void {
    pen.save();
    pen.globalCompositeOperation = "lighter";
    for (const particle of this.#all) {
      const { velocity, colour, size, isWave } = particle;
      const left = 1 - particle.age / particle.lifetime;
      particle.x += velocity.x * elapsed * left;
      particle.y += velocity.y * elapsed * left;
      particle.age += elapsed;
      pen.globalAlpha = left;
      if (isWave) stroke(pen, circle(particle, size * (1 - left ** 3)), colour, 1 + 4 * left);
      else fill(pen, circle(particle, size * left), colour);
    }
    pen.restore();
    this.#all = this.#all.filter(({ age, lifetime }) => age < lifetime);
  }

  #add(particle: Omit<Particle, "age">): void {
    if (this.#all.length < MOST) this.#all.push({ ...particle, age: 0 });
  }
}
