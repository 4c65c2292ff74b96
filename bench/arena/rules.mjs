/**
 * The arena: creatures that bounce off the map's edges, and players who walk. Colyseus's room runs
 * on these rules, rules.lua restates them for ecsd, and both sides' mirrors are checked against them.
 */

/**
 * @typedef {object} Scene
 * @property {number} seed
 * @property {number} creatures
 * @property {number} movers The first so many creatures move.
 * @property {number} tick_rate At 0 the room is idle.
 * @property {boolean} nearby Whether a player sees only the creatures in sight.
 *
 * @typedef {{x: number, y: number}} Point
 * @typedef {{dx: number, dy: number}} Step
 */

export const PLAYERS = 8;
export const ITEMS = 5;
export const HEALTH = 100;

const MAP_SIZE = 1000;
const SPEED = 40;
const SIGHT = 178; // a circle that holds a tenth of the map
const MODULUS = 2147483647;
const MULTIPLIER = 48271;

/**
 * @param {number} place The player's number in the room.
 * @returns {Point}
 */
export function startOf(place) {
  return { x: 300 + 50 * place, y: 650 - 50 * place };
}

/**
 * @param {Point} player
 * @param {Step} step
 */
export function walk(player, step) {
  player.x += Math.max(-1, Math.min(1, step.dx));
  player.y += Math.max(-1, Math.min(1, step.dy));
}

/**
 * @param {Float32Array} places
 * @param {Float32Array} speeds
 * @param {number} count
 * @param {number} dt
 */
function advanceAxis(places, speeds, count, dt) {
  for (let i = 0; i < count; i++) {
    const next = places[i] + speeds[i] * dt;
    if (next < 0 || next > MAP_SIZE) speeds[i] = -speeds[i];
    places[i] += speeds[i] * dt;
  }
}

export class Creatures {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.x = new Float32Array(scene.creatures);
    this.y = new Float32Array(scene.creatures);
    this.vx = new Float32Array(scene.creatures);
    this.vy = new Float32Array(scene.creatures);

    let state = scene.seed;
    const draw = () => {
      state = (state * MULTIPLIER) % MODULUS;
      return state / MODULUS;
    };
    for (let i = 0; i < scene.creatures; i++) {
      this.x[i] = draw() * MAP_SIZE;
      this.y[i] = draw() * MAP_SIZE;
      const [dx, dy] = [draw() - 0.5, draw() - 0.5];
      const scale = SPEED / Math.sqrt(dx * dx + dy * dy);
      this.vx[i] = dx * scale;
      this.vy[i] = dy * scale;
    }
  }

  advance() {
    const dt = 1 / this.scene.tick_rate;
    advanceAxis(this.x, this.vx, this.scene.movers, dt);
    advanceAxis(this.y, this.vy, this.scene.movers, dt);
  }

  /**
   * @param {number} index
   * @param {number} x
   * @param {number} y
   */
  isInSight(index, x, y) {
    const dx = this.x[index] - x;
    const dy = this.y[index] - y;
    return dx * dx + dy * dy < SIGHT * SIGHT;
  }
}
