/** The whole arena in small. It shows how little of it a player is sent. */
import type { Player } from "../player.js";
import { ARENA_RADIUS, type Point, SIGHT } from "../rules.js";
import { circle, colourOf, fill, penFor, stroke } from "./paint.js";

export function drawRadar(canvas: HTMLCanvasElement, player: Player, centre: Point): void {
  const pen = penFor(canvas);
  const scale = canvas.width / (2 * ARENA_RADIUS + 30);
  pen.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
  const arena = circle({ x: 0, y: 0 }, ARENA_RADIUS);
  fill(pen, arena, "#0a0e20");
  stroke(pen, arena, "#ffffff30", 18);
  pen.clip(arena);
  fill(pen, circle(centre, SIGHT), "#8fa4ff22");

  for (const { name, components } of player.map.rows.values()) {
    const colour = components.Rock ? "#3b4574" : `${colourOf(name)}70`;
    fill(pen, circle(components.Circle, components.Circle.radius), colour);
  }
  for (const thing of player.nearby.rows.values()) {
    const { Position, Item, Pilot, Wrecked } = thing.components;
    if (Item) fill(pen, circle(Position, 18), colourOf(Item.kind));
    if (Pilot && !Wrecked) fill(pen, circle(Position, 46), colourOf(player.teamOf(thing)));
  }
  stroke(pen, circle(centre, 62), "#fff", 24);
}
