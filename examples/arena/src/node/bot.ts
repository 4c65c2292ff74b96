/** A player with no hands. It has a player's token, so it knows and may do no more than one. */
import { randomBytes } from "node:crypto";
import { Player, type Thing } from "../player.js";
import { bearing, distance, type Point, TICK_RATE } from "../rules.js";

const PACE = 0.72;
const FIRING_RANGE = 400;
const CENTRE = { x: 0, y: 0 };

function nearest(bot: Player, isWanted: (thing: Thing) => unknown): Point | undefined {
  return [...bot.nearby.rows.values()]
    .filter(isWanted)
    .map((thing) => thing.components.Position)
    .sort((a, b) => distance(bot.position, a) - distance(bot.position, b))[0];
}

function destination(bot: Player, greed: number): Point {
  const home = bot.baseOf(bot.ship)?.components.Circle;
  if (home && bot.treasures >= greed) return home;
  const wantsPatch = !bot.hold.includes("patch");
  return (
    nearest(bot, ({ components: { Item } }) => Item && (wantsPatch || Item.kind !== "patch")) ??
    CENTRE
  );
}

/** Straight there, or else along the side of a rock that is in the way. */
function course(bot: Player, goal: Point): number {
  const direct = bearing(bot.position, goal);
  for (const rock of bot.rocks) {
    const towards = bearing(bot.position, rock);
    const isClose = distance(bot.position, rock) < rock.radius + 45;
    if (isClose && Math.cos(direct - towards) > 0.2 && distance(bot.position, goal) > 70)
      return towards + (Math.sin(direct - towards) < 0 ? -1 : 1) * (Math.PI / 2);
  }
  return direct;
}

function act(bot: Player, greed: number): void {
  const heading = course(bot, destination(bot, greed));
  const foe = nearest(bot, (thing) => {
    const { Pilot, Wrecked, Away } = thing.components;
    return Pilot && !Wrecked && !Away && bot.teamOf(thing) !== bot.teamOf(bot.ship);
  });
  const isFighting = foe && distance(bot.position, foe) < FIRING_RANGE;
  const angle = isFighting ? bearing(bot.position, foe) + Math.sin(Date.now() / 300) / 8 : heading;
  bot.steer({ x: Math.cos(heading) * PACE, y: Math.sin(heading) * PACE, angle });
  if (isFighting && Math.random() < 0.15) bot.client.input("fire");
  if (bot.ship?.components.Hull?.left === 1 && Math.random() < 0.05) bot.client.input("repair");
}

/** It plays until its client is closed. */
export async function startBot(backend: string, name: string): Promise<Player> {
  const bot = await Player.join(backend, randomBytes(16).toString("hex"));
  await bot.client.call("rename", { name });
  const greed = 4 + Math.floor(Math.random() * 4);
  const timer = setInterval(() => act(bot, greed), 1000 / TICK_RATE);
  bot.nearby.on("end", () => clearInterval(timer));
  return bot;
}
