/** The players of all the rooms, in a process of their own. Each side supplies only its client. */
import { subscribe } from "node:diagnostics_channel";
import { setTimeout as sleep } from "node:timers/promises";
import { findFault } from "./check.mjs";
import { obey } from "./dialogue.mjs";
import { startOf, walk } from "./rules.mjs";

/**
 * @import { Socket } from "node:net"
 * @import { Picture } from "./check.mjs"
 * @import { Point, Scene, Step } from "./rules.mjs"
 *
 * @typedef {object} Link A connected client.
 * @property {string | number} id Of its player.
 * @property {(step: Step) => void} send
 * @property {() => number} frame The last that it has decoded.
 * @property {() => Picture} picture
 *
 * @typedef {object} Seating
 * @property {string} url
 * @property {Scene} scene
 * @property {string} ticket What the side needs to let this player into the room.
 * @property {number} place
 * @property {() => void} onUpdate To be called for each decoded update of the creatures.
 *
 * @typedef {{scene: Scene, tickets: string[]}} Booking
 * @typedef {Link & {at: Point}} Player
 */

const INPUT_PERIOD_MS = 50;
const STEPS_TO_A_SIDE = 50;
const PATIENCE_MS = 10_000;

/** @type {Step[]} */
const SQUARE = [
  { dx: 1, dy: 0 },
  { dx: 0, dy: 1 },
  { dx: -1, dy: 0 },
  { dx: 0, dy: -1 },
];

/** @type {{scene: Scene, players: Player[]}[]} */
const rooms = [];
/** @type {Socket[]} */
const sockets = [];
const counts = { inputs: 0, updates: 0 };
let isPlaying = true;

/**
 * Keeps to a timetable, so that a late input does not delay the next.
 * @param {Player} player
 * @param {number} start
 */
async function play(player, start) {
  for (let sent = 0; ; sent++) {
    const wait = start + sent * INPUT_PERIOD_MS - performance.now();
    if (wait > 0) await sleep(wait);
    if (!isPlaying) return;
    const step = SQUARE[Math.floor(sent / STEPS_TO_A_SIDE) % SQUARE.length];
    player.send(step);
    walk(player.at, step);
    counts.inputs++;
  }
}

/**
 * @param {(seating: Seating) => Promise<Link>} connect
 * @param {{url: string, bookings: Booking[]}} params
 */
async function enter(connect, { url, bookings }) {
  const onUpdate = () => void counts.updates++;
  const filling = bookings.map(async ({ scene, tickets }) => {
    const players = tickets.map(async (ticket, place) => ({
      ...(await connect({ url, scene, ticket, place, onUpdate })),
      at: startOf(place),
    }));
    rooms.push({ scene, players: await Promise.all(players) });
  });
  await Promise.all(filling);

  // Real players do not send in step, so their inputs are spread over the period.
  const everyone = rooms.flatMap((room) => room.players);
  const now = performance.now();
  for (const [index, player] of everyone.entries())
    void play(player, now + (index * INPUT_PERIOD_MS) / everyone.length);
}

/** Totals over all the players. The bytes are TCP's payload, so they include WebSocket's framing. */
function tally() {
  const everyone = rooms.flatMap((room) => room.players);
  return {
    ...counts,
    frames: everyone.reduce((sum, player) => sum + player.frame(), 0),
    bytes: sockets.reduce((sum, socket) => sum + socket.bytesRead, 0),
  };
}

/** Stops the inputs. Gives what is wrong with a mirror, if it still is once they have had time. */
async function check() {
  isPlaying = false;
  const deadline = performance.now() + PATIENCE_MS;
  for (const { scene, players } of rooms) {
    for (const player of players) {
      const look = () => findFault(player.picture(), scene, player.at, players);
      for (let fault = look(); fault; fault = look()) {
        if (performance.now() > deadline) return fault;
        await sleep(INPUT_PERIOD_MS);
      }
    }
  }
}

/** @param {(seating: Seating) => Promise<Link>} connect */
export function runCrowd(connect) {
  subscribe("net.client.socket", (event) => {
    sockets.push(/** @type {{socket: Socket}} */ (event).socket);
  });
  return obey({ enter: enter.bind(null, connect), tally, check });
}
