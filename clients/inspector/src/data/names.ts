/** The names of the entities that are on show. A name never changes, so each is asked for once. */
import { type Signal, signal } from "@preact/signals";
import type { Client, Entity } from "ecsd-client";
import { isMissing, select } from "./reads.js";

const MOST_KEPT = 50_000;

export class Names {
  readonly #known = new Map<Entity, Signal<string | undefined>>();

  constructor(private readonly client: Client) {}

  /** A component that calls this is drawn again when the name arrives. */
  of(entity: Entity): string | undefined {
    return (this.#known.get(entity) ?? this.#ask(entity)).value;
  }

  /** Learns names ahead of need, since the dead cannot be asked theirs. */
  async learn(limit: number): Promise<void> {
    const params = { query: "", select: ["$this", "name()"], limit };
    for (const [entity, name] of await select<[Entity, string | null]>(this.client, params))
      this.#slot(entity).value = name ?? undefined;
  }

  #slot(entity: Entity): Signal<string | undefined> {
    if (this.#known.size >= MOST_KEPT) this.#known.clear();
    const slot = this.#known.get(entity) ?? signal(undefined);
    this.#known.set(entity, slot);
    return slot;
  }

  #ask(entity: Entity): Signal<string | undefined> {
    const slot = this.#slot(entity);
    select<[string | null]>(this.client, {
      query: `$this == #${entity}`,
      select: ["name()"],
      limit: 1,
    }).then(
      (rows) => {
        slot.value = rows[0]?.[0] ?? undefined;
      },
      (error) => isMissing(error) || this.#known.delete(entity),
    );
    return slot;
  }
}
