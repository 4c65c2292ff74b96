/** The crowd, on Colyseus's own client. A ticket is a room's id. */
import { Client } from "@colyseus/sdk";
import { body } from "../check.mjs";
import { runCrowd } from "../crowd.mjs";
import { FilteredState, OpenState } from "./state.mjs";

/** @import { Picture } from "../check.mjs" */

/**
 * @param {InstanceType<typeof OpenState>} state
 * @returns {Picture}
 */
function pictureOf({ frame, creatures, players }) {
  return {
    frame,
    creatures: new Map([...creatures].map(([key, { x, y, hp }]) => [Number(key), body(x, y, hp)])),
    players: new Map([...players].map(([id, { x, y, hp }]) => [id, body(x, y, hp)])),
    items: [...players.values()]
      .flatMap((player) => [...(player.items?.values() ?? [])])
      .map(({ kind, count }) => ({ kind, count })),
  };
}

await runCrowd(async ({ url, scene, ticket, place, onUpdate }) => {
  const State = scene.nearby ? FilteredState : OpenState;
  const room = await new Client(url).joinById(ticket, { place }, State);
  room.onStateChange(onUpdate);
  room.onDrop(() => {
    throw new Error("Colyseus dropped a player; is the machine busy?");
  });
  return {
    id: room.sessionId,
    send: (step) => room.send("move", step),
    frame: () => room.state.frame,
    picture: () => pictureOf(room.state),
  };
});
