/** Compares what a player's client holds with the rules, replayed up to the frame that it is at. */
import { isDeepStrictEqual } from "node:util";
import { Creatures, HEALTH, ITEMS } from "./rules.mjs";

/**
 * @import { Point, Scene } from "./rules.mjs"
 * @typedef {Point & {hp: number}} Body
 *
 * @typedef {object} Picture All that one client holds.
 * @property {number} frame
 * @property {Map<number, Body>} creatures By index.
 * @property {Map<string | number, Body>} players By id.
 * @property {{kind: string, count: number}[]} items Whoever's they are.
 */

/**
 * @param {number} x
 * @param {number} y
 * @returns {Body}
 */
export function body(x, y, hp = HEALTH) {
  return { x: Math.fround(x), y: Math.fround(y), hp };
}

/**
 * @param {Scene} scene
 * @param {number} frame
 * @param {Point} viewer
 */
function creaturesSeen(scene, frame, viewer) {
  const creatures = new Creatures(scene);
  for (let i = 0; i < frame; i++) creatures.advance();

  /** @type {Picture["creatures"]} */
  const seen = new Map();
  for (let i = 0; i < scene.creatures; i++) {
    if (!scene.nearby || creatures.isInSight(i, viewer.x, viewer.y))
      seen.set(i, body(creatures.x[i], creatures.y[i]));
  }
  return seen;
}

/**
 * @param {Map<unknown, unknown>} found
 * @param {Map<unknown, unknown>} expected
 * @param {string} what
 */
function firstDifference(found, expected, what) {
  for (const key of new Set([...found.keys(), ...expected.keys()])) {
    const [is, ought] = [found.get(key), expected.get(key)];
    if (!isDeepStrictEqual(is, ought))
      return `${what} ${key} is ${JSON.stringify(is)}, not ${JSON.stringify(ought)}`;
  }
}

/**
 * Says what is wrong with the picture, unless it is right to the last bit.
 * @param {Picture} picture
 * @param {Scene} scene
 * @param {Point} viewer
 * @param {{id: string | number, at: Point}[]} players Where their inputs must have taken them.
 */
export function findFault(picture, scene, viewer, players) {
  const bodies = new Map(players.map(({ id, at }) => [id, body(at.x, at.y)]));
  const items = Array(ITEMS).fill({ kind: "potion", count: 1 });
  return (
    firstDifference(picture.players, bodies, "player") ??
    firstDifference(new Map(picture.items.entries()), new Map(items.entries()), "item") ??
    firstDifference(picture.creatures, creaturesSeen(scene, picture.frame, viewer), "creature")
  );
}
