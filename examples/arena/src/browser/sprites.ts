/** How each thing looks. Lengths are in the room's units, and times in seconds. */
import { ARENA_RADIUS, type Circle, FULL_HULL, type Point } from "../rules.js";
import {
  circle,
  colourOf,
  fill,
  glow,
  label,
  noise,
  type Pen,
  placed,
  polygon,
  radial,
  stroke,
  TURN,
} from "./paint.js";

const ORIGIN = { x: 0, y: 0 };
const WINGS = new Path2D("M27 0 2 -11 -12 -23 -19 -21 -11 -7 -16 0 -11 7 -19 21 -12 23 2 11Z");
const SHADED_WING = new Path2D("M27 0 -16 0 -11 7 -19 21 -12 23 2 11Z");
const FUSELAGE = new Path2D("M27 0 -4 -7 -16 0 -4 7Z");
const COCKPIT = new Path2D("M14 0 1 -3.5 -4 0 1 3.5Z");
const BOLT = new Path2D("M8 0Q6 -5 0 -4L-46 0 0 4Q6 5 8 0Z");
const BOLT_CORE = new Path2D("M4 0H-12");
const ARROW = new Path2D("M66 -8 76 0 66 8");
const CROSS = new Path2D("M-4 -12h8v8h8v8h-8v8h-8v-8h-8v-8h8Z");
const ITEMS: Record<string, Path2D> = {
  gem: polygon(radial(4, (corner) => (corner % 2 ? 10 : 14))),
  star: polygon(radial(10, (corner) => (corner % 2 ? 9 : 19))),
};

export function drawFloor(pen: Pen, camera: Point, reach: Point): void {
  const disc = circle(ORIGIN, ARENA_RADIUS);
  fill(pen, disc, "#0f1535");
  glow(pen, ORIGIN, 620, "#6a4bff", "3c");

  const spacing = 100;
  const snap = (value: number): number => Math.floor(value / spacing) * spacing;
  pen.fillStyle = "#8fa4ff30";
  for (let x = snap(camera.x - reach.x); x < camera.x + reach.x; x += spacing)
    for (let y = snap(camera.y - reach.y); y < camera.y + reach.y; y += spacing) {
      if (Math.hypot(x, y) > ARENA_RADIUS - 20) continue;
      pen.fillRect(x - 5, y - 0.75, 10, 1.5);
      pen.fillRect(x - 0.75, y - 5, 1.5, 10);
    }
  stroke(pen, circle(ORIGIN, 220), "#ffd75e26", 2);
  stroke(pen, circle(ORIGIN, 580), "#8fa4ff1c", 2);
  stroke(pen, disc, "#8f7bff24", 26);
  stroke(pen, disc, "#a99bff", 3);
}

/** They drift past more slowly than the floor, as if far below it. */
export function drawStars(pen: Pen, camera: Point, reach: Point): void {
  const wrap = (value: number, half: number): number =>
    value - Math.floor(value / (2 * half)) * 2 * half - half;
  for (let star = 1; star < 130; star++) {
    const depth = 0.15 + 0.45 * noise(star);
    const x = camera.x + wrap(noise(star + 0.3) * 9000 - camera.x * depth, reach.x);
    const y = camera.y + wrap(noise(star + 0.6) * 9000 - camera.y * depth, reach.y);
    pen.fillStyle = `rgb(200 212 255 / ${depth})`;
    pen.fillRect(x, y, 1 + depth * 2.4, 1 + depth * 2.4);
  }
}

export function drawBase(pen: Pen, base: Circle, team: string, time: number): void {
  const colour = colourOf(team);
  glow(pen, base, base.radius * 2, colour, "48");
  fill(pen, circle(base, base.radius), "#0a0e2090");
  stroke(pen, circle(base, base.radius), colour, 3);
  placed(pen, base, time / 6, () => {
    const dash = ((base.radius - 14) * TURN) / 24;
    pen.lineCap = "butt";
    pen.setLineDash([dash * 0.6, dash * 0.4]);
    stroke(pen, circle(ORIGIN, base.radius - 14), `${colour}50`, 8);
  });
  placed(pen, base, 0, () => stroke(pen, polygon(radial(6, () => 62)), `${colour}60`, 2));
  label(pen, team.toUpperCase(), base, 20, `${colour}b0`);
}

/** A low mound of facets, lit from the top left. */
export function drawRock(pen: Pen, rock: Circle, seed: number): void {
  const count = 10;
  const rim = radial(count, (corner) => rock.radius * (0.95 + 0.16 * noise(seed + corner / 7)));
  const top = radial(count, (corner) => rock.radius * (0.42 + 0.3 * noise(seed - corner / 3))).map(
    ([x, y]) => [x - rock.radius * 0.1, y - rock.radius * 0.12] as const,
  );
  placed(pen, { x: rock.x + 9, y: rock.y + 13 }, 0, () => fill(pen, polygon(rim), "#04061366"));
  placed(pen, rock, 0, () => {
    fill(pen, polygon(rim), "#323b68");
    for (let corner = 0; corner < count; corner++) {
      const next = (corner + 1) % count;
      const facet = [rim[corner], rim[next], top[next], top[corner]].filter((at) => !!at);
      const light = Math.cos(((corner + 0.5) / count + 1 / 8) * TURN);
      fill(pen, polygon(facet), `hsl(232 32% ${28 + light * 13 + noise(seed * corner) * 4}%)`);
    }
    stroke(pen, polygon(rim), "#9fb0ff38", 1.5);
  });
}

export function drawItem(pen: Pen, at: Point, kind: string, time: number): void {
  const shape = ITEMS[kind] ?? CROSS;
  glow(pen, at, kind === "star" ? 58 : 34, colourOf(kind), "48");
  placed(pen, { x: at.x, y: at.y + Math.sin(time * 2.4) * 3 }, Math.sin(time * 1.3) / 5, () => {
    fill(pen, shape, colourOf(kind));
    const sheen = pen.createLinearGradient(-1, 0, 1, 0);
    sheen.addColorStop(0, "#ffffff80");
    sheen.addColorStop(1, "#ffffff00");
    fill(pen, shape, sheen);
  });
}

export function drawBolt(pen: Pen, at: Point, angle: number, colour: string): void {
  glow(pen, at, 30, colour, "70");
  placed(pen, at, angle, () => {
    fill(pen, BOLT, colour);
    stroke(pen, BOLT_CORE, "#fff", 3);
  });
}

export function drawShip(pen: Pen, at: Point, angle: number, colour: string): void {
  glow(pen, at, 62, colour, "50");
  placed(pen, at, angle, () => {
    fill(pen, WINGS, colour);
    fill(pen, SHADED_WING, "#00000038");
    fill(pen, FUSELAGE, "#f2f5ff");
    fill(pen, COCKPIT, "#141a3c");
  });
}

export function drawTag(pen: Pen, at: Point, name: string, hull: number, colour: string): void {
  label(pen, name, { x: at.x, y: at.y - 52 }, 14, "#e9eeff");
  for (let pip = 0; pip < FULL_HULL; pip++) {
    pen.fillStyle = pip < hull ? colour : "#ffffff28";
    pen.fillRect(at.x + (pip - FULL_HULL / 2) * 12 + 1, at.y - 40, 10, 4);
  }
}

export function drawArrow(pen: Pen, at: Point, angle: number, colour: string): void {
  placed(pen, at, angle, () => stroke(pen, ARROW, colour, 3.5));
}
