/** The crowd, on ecsd's TypeScript client. A ticket is a player's token. */
import { connect } from "ecsd-client";
import { body } from "./check.mjs";
import { runCrowd } from "./crowd.mjs";

/**
 * @import { Picture } from "./check.mjs"
 * @import { Point, Step } from "./rules.mjs"
 *
 * @typedef {object} Arena
 * @property {{Position: Point, Health: {hp: number}, Item: Picture["items"][0]}} components
 * @property {object} relations
 * @property {Record<"everything" | "nearby" | "players", "Position, Health"> & {inventory: "Item"}} views
 * @property {{move: Step}} actions
 */

await runCrowd(async ({ url, scene, ticket, onUpdate }) => {
  const client = await /** @type {typeof connect<Arena>} */ (connect)({
    url,
    token: ticket,
    reconnect: false,
  });
  const world = await client.view(scene.nearby ? "nearby" : "everything");
  const mirrors = scene.nearby ? [world, await client.view("players")] : [world];
  const inventory = await client.view("inventory");
  world.on("update", onUpdate);

  function picture() {
    const items = [...inventory.rows.values()].map((row) => ({ ...row.components.Item }));
    /** @type {Picture} */
    const seen = { frame: world.frame, creatures: new Map(), players: new Map(), items };
    for (const [entity, { components }] of mirrors.flatMap((mirror) => [...mirror.rows])) {
      const found = body(components.Position.x, components.Position.y, components.Health.hp);
      // The creatures were spawned first, and a new room numbers its entities from 1.
      if (entity <= scene.creatures) seen.creatures.set(entity - 1, found);
      else seen.players.set(entity, found);
    }
    return seen;
  }

  return {
    id: Number(client.seat),
    send: (step) => void client.input("move", step),
    frame: () => world.frame,
    picture,
  };
});
