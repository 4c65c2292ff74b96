/** One player's side of the game, for the page and the bots alike: views in, inputs out. */

import { type Client, connect, type Mirror, Predictor, type ViewRow } from "ecsd-client";
import type { Room } from "./room.js";
import { type Circle, fly, type Point, type Steering } from "./rules.js";

export type Team = "ember" | "tide";
export type Effect = Point & { kind: "spark" | "hit" | "wreck" | "repair" | "unload"; team: Team };
export type News = { who: string; team: Team; deed: string };

export interface Arena extends Room {
  messages: { effect: Effect; news: News };
}

export type Thing = ViewRow<Arena, "nearby">;
type View<Name extends keyof Arena["views"]> = Mirror<ViewRow<Arena, Name>>;

/** Whoever has the secret has the seat. */
export async function askBackend(
  backend: string,
  secret: string,
): Promise<{ url: string; token: string }> {
  const headers = { authorization: `Bearer ${secret}` };
  const response = await fetch(new URL("/token", backend), { method: "POST", headers });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export class Player {
  readonly #predictor = new Predictor<Point, Steering>({ x: 0, y: 0 }, (at, steering) =>
    this.canFly ? fly(at, steering, this.rocks) : at,
  );
  #lastAngle = Number.NaN;

  static async join(backend: string, secret: string): Promise<Player> {
    const { url } = await askBackend(backend, secret);
    const client = await connect<Arena>({
      url,
      token: async () => (await askBackend(backend, secret)).token,
      reconnect: { maxDelay: 1000 },
    });
    const views = await Promise.all([
      client.view("map"),
      client.view("nearby"),
      client.view("cargo"),
      client.view("scoreboard"),
    ]);
    return new Player(client, ...views);
  }

  private constructor(
    readonly client: Client<Arena>,
    readonly map: View<"map">,
    readonly nearby: View<"nearby">,
    readonly cargo: View<"cargo">,
    readonly scoreboard: View<"scoreboard">,
  ) {
    nearby.on("update", () => this.#reconcile());
    this.#reconcile();
  }

  /** The player's own ship, as the room last described it. */
  get ship(): Thing | undefined {
    return this.nearby.rows.get(this.client.seat ?? 0);
  }

  /** Where the ship will be once the room has run the inputs that are on their way. */
  get position(): Point {
    return this.#predictor.state;
  }

  get canFly(): boolean {
    return this.ship !== undefined && !this.ship.components.Wrecked;
  }

  /** The kind of each item in the hold. */
  get hold(): string[] {
    return [...this.cargo.rows.values()].map((row) => row.components.Item.kind).sort();
  }

  /** How many of those would score at home. */
  get treasures(): number {
    return this.hold.filter((kind) => kind !== "patch").length;
  }

  get rocks(): Circle[] {
    return [...this.map.rows.values()].flatMap(({ components }) =>
      components.Rock ? [components.Circle] : [],
    );
  }

  baseOf(thing: Thing | undefined): ViewRow<Arena, "map"> | undefined {
    return this.map.rows.get(thing?.relations?.MemberOf?.[0]?.target ?? 0);
  }

  teamOf(thing: Thing | undefined): Team | undefined {
    return this.baseOf(thing)?.name as Team | undefined;
  }

  /** To be called once for each of the room's frames. */
  steer(steering: Steering): void {
    const isIdle = steering.x === 0 && steering.y === 0 && steering.angle === this.#lastAngle;
    if (isIdle || !this.canFly) return;
    this.#lastAngle = steering.angle;
    this.#predictor.apply(this.client.input("steer", steering), steering);
  }

  #reconcile(): void {
    if (this.ship) this.#predictor.reconcile(this.ship.components.Position, this.nearby.input);
  }
}
