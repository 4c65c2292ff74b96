/** The open part of a tree, flattened. A closed branch is never read. */
import type { Client, Entity, RelationDefinition } from "ecsd-client";
import { countOf, ifMissing, steadyOrder } from "./reads.js";

export const FIRST_PAGE = 200;

/** How many children each open branch shows, by its path. An entity may be on several paths. */
export type Openings = ReadonlyMap<string, number>;

export const TOP = "top";
/** The group of the entities that have no part in the relation. */
export const LOOSE = "loose";

export type Node = { path: string; depth: number } & (
  | { kind: "entity"; entity: Entity }
  | { kind: "more"; total: number; shown: number }
  | { kind: "loose" }
);

export function childrenQuery(relation: RelationDefinition, parent: Entity): string {
  return `${relation.name}(#${parent})`;
}

/** Where there can be cycles there may be no root, so every target is at the top. */
function topQuery({ name, acyclic }: RelationDefinition): string {
  return acyclic ? `${name}(*, $this), !${name}` : `${name}(*, $this)`;
}

export async function readTree(
  client: Client,
  relation: RelationDefinition,
  open: Openings,
): Promise<Node[]> {
  const branch = async (path: string, query: string, depth: number): Promise<Node[]> => {
    const limit = open.get(path);
    if (limit === undefined) return [];
    const total = await countOf(client, query);
    const order_by = steadyOrder(total);
    const { entities } = await client.request("query", { query, return: "ids", order_by, limit });
    const nodes = await Promise.all(
      entities.map((entity) => subtree(`${path}/${entity}`, entity, depth)),
    );
    if (total > limit) nodes.push([{ kind: "more", path, depth, total, shown: limit }]);
    return nodes.flat();
  };
  const subtree = async (path: string, entity: Entity, depth: number): Promise<Node[]> => [
    { kind: "entity", path, depth, entity },
    ...(await branch(path, childrenQuery(relation, entity), depth + 1).catch(ifMissing([]))),
  ];
  const linked = await branch(TOP, topQuery(relation), 0);
  const loose = await branch(LOOSE, `!${relation.name}, !${relation.name}(*, $this)`, 1);
  if (open.has(LOOSE) && loose.length === 0) return linked;
  return [...linked, { kind: "loose", path: LOOSE, depth: 0 }, ...loose];
}
