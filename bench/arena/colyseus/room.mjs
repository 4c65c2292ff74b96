/**
 * The arena as a Colyseus room, at its fastest: it simulates in typed arrays, touches a view only
 * when a creature crosses its edge, and sends the patch from the tick's own timer.
 */
import { Room } from "@colyseus/core";
import { StateView } from "@colyseus/schema";
import { Creatures, HEALTH, ITEMS, PLAYERS, startOf, walk } from "../rules.mjs";
import { Creature, FilteredState, Item, OpenState, Player } from "./state.mjs";

/**
 * @import { Client } from "@colyseus/core"
 * @import { Scene } from "../rules.mjs"
 * @typedef {{player: InstanceType<typeof Player>, view: StateView, seen: Uint8Array}} Seat
 */

export class Arena extends Room {
  maxClients = PLAYERS;
  autoDispose = false;
  /** @type {InstanceType<typeof OpenState>} */
  state = new OpenState();
  /** @type {Seat[]} */
  seats = [];
  /** @type {InstanceType<typeof Creature>[]} */
  shown = [];

  /** @param {Scene} scene */
  onCreate(scene) {
    const creatures = new Creatures(scene);
    if (scene.nearby) this.state = new FilteredState();
    this.state.frame = 0;
    for (let i = 0; i < scene.creatures; i++) {
      this.shown.push(new Creature({ x: creatures.x[i], y: creatures.y[i], hp: HEALTH }));
      this.state.creatures.set(String(i), this.shown[i]);
    }

    this.onMessage("move", (client, step) => walk(client.userData.player, step));
    if (scene.tick_rate) this.setTimestep(() => this.tick(creatures), 1000 / scene.tick_rate);
    this.patchRate = null;
  }

  /**
   * @param {Client} client
   * @param {{place: number}} options
   */
  onJoin(client, { place }) {
    const player = new Player({ ...startOf(place), hp: HEALTH });
    for (let i = 0; i < ITEMS; i++)
      player.items.set(String(i), new Item({ kind: "potion", count: 1 }));
    this.state.players.set(client.sessionId, player);

    const seat = { player, view: new StateView(), seen: new Uint8Array(this.shown.length) };
    client.userData = seat;
    client.view = seat.view;
    seat.view.add(player);
    this.seats.push(seat);
  }

  /** @param {Creatures} creatures */
  tick(creatures) {
    creatures.advance();
    const { x, y, scene } = creatures;
    for (let i = 0; i < scene.movers; i++) {
      this.shown[i].x = x[i];
      this.shown[i].y = y[i];
    }
    if (scene.nearby) for (const seat of this.seats) this.look(seat, creatures);
    this.state.frame++;
    this.broadcastPatch();
  }

  /**
   * @param {Seat} seat
   * @param {Creatures} creatures
   */
  look({ player: { x, y }, view, seen }, creatures) {
    for (let i = 0; i < seen.length; i++) {
      const isSeen = creatures.isInSight(i, x, y) ? 1 : 0;
      if (isSeen === seen[i]) continue;
      seen[i] = isSeen;
      if (isSeen) view.add(this.shown[i]);
      else view.remove(this.shown[i]);
    }
  }
}
