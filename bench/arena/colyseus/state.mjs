/** The arena's state, as Colyseus schemas. */
import { schema, t } from "@colyseus/schema";

const bodyFields = () => ({ x: t.float32(), y: t.float32(), hp: t.uint16() });

export const Creature = schema(bodyFields(), "Creature");
export const Item = schema({ kind: t.string(), count: t.uint16() }, "Item");
export const Player = schema({ ...bodyFields(), items: t.map(Item).view() }, "Player");

// Filtering costs time, so the creatures are behind a view only where the scene needs it.
export const OpenState = schema(
  { frame: t.uint32(), players: t.map(Player), creatures: t.map(Creature) },
  "OpenState",
);
export const FilteredState = schema(
  { frame: t.uint32(), players: t.map(Player), creatures: t.map(Creature).view() },
  "FilteredState",
);
