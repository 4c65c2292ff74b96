/** What a client has to know of room.lua's rules. A test checks that the two agree. */

export const TICK_RATE = 30;
export const ARENA_RADIUS = 1300;
export const SHIP_RADIUS = 20;
export const STEP = 10;
export const FULL_HULL = 4;
export const HOLD_SIZE = 8;
export const SIGHT = 760;
export const GOAL = 100;

export interface Point {
  x: number;
  y: number;
}

export interface Circle extends Point {
  radius: number;
}

/** A direction to fly in, no longer than 1, and an angle to face. */
export interface Steering extends Point {
  angle: number;
}

export function distance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

export function bearing(from: Point, to: Point): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

/** Where the action `steer` takes a ship. */
export function fly(from: Point, steering: Point, rocks: readonly Circle[]): Point {
  const step = STEP / Math.max(1, Math.hypot(steering.x, steering.y));
  let x = from.x + steering.x * step;
  let y = from.y + steering.y * step;
  for (const rock of rocks) {
    const push = (rock.radius + SHIP_RADIUS) / distance(rock, { x, y });
    if (push > 1 && Number.isFinite(push)) {
      x = rock.x + (x - rock.x) * push;
      y = rock.y + (y - rock.y) * push;
    }
  }
  const excess = Math.max(1, Math.hypot(x, y) / (ARENA_RADIUS - SHIP_RADIUS));
  return { x: x / excess, y: y / excess };
}
