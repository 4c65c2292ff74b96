/** One entity, with its edges both ways, however many it has. */
import type { Client, Entity, Fields, Ref, RelationDefinition } from "ecsd-client";
import { componentsOf, countOf, select } from "./reads.js";
import type { Room } from "./room.js";

const MOST_EDGES_LISTED = 12;

export interface Neighbour {
  entity: Entity;
  name: string | null;
  data: Fields;
}

export interface EdgeGroup {
  relation: RelationDefinition;
  isOutgoing: boolean;
  /** It matches the entities at the other ends. */
  query: string;
  total: number;
  listed: Neighbour[];
}

export interface Living {
  entity: Entity;
  name: string | null;
  components: [string, Fields][];
  edges: EdgeGroup[];
}

async function readGroup(
  client: Client,
  entity: Entity,
  relation: RelationDefinition,
  isOutgoing: boolean,
): Promise<EdgeGroup[]> {
  const query = `${relation.name}(#${entity}${isOutgoing ? ", $this" : ""})`;
  const total = await countOf(client, query);
  if (total === 0) return [];
  const fields = Object.keys(relation.fields ?? {});
  const rows = await select<[Entity, string | null, ...unknown[]]>(client, {
    query,
    select: ["$this", "name()", ...fields.map((field) => `${query}.${field}`)],
    limit: MOST_EDGES_LISTED,
  });
  const listed = rows.map(([other, name, ...values]) => ({
    entity: other,
    name,
    data: Object.fromEntries(fields.map((field, index) => [field, values[index]])),
  }));
  return [
    { relation, isOutgoing, query, total, listed: listed.sort((a, b) => a.entity - b.entity) },
  ];
}

/** It fails with `not_found` if the entity is not alive. */
export async function readEntity(room: Room, ref: Ref): Promise<Living> {
  const { client, relations } = room;
  const params = {
    query: "$this == $sought",
    select: ["$this", "name($sought)"],
    args: { sought: ref },
    limit: 1,
  };
  const [[entity, name] = [0, null]] = await select<[Entity, string | null]>(client, params);
  const groups = relations.flatMap((relation) =>
    (relation.symmetric ? [true] : [true, false]).map((isOutgoing) =>
      readGroup(client, entity, relation, isOutgoing),
    ),
  );
  const [components, ...edges] = await Promise.all([componentsOf(room, entity), ...groups]);
  return { entity, name, components, edges: edges.flat() };
}
