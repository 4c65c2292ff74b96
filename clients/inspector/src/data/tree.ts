/** The open part of a tree, flattened. A closed branch is never read. */
import type { Client, Entity, RelationDefinition } from "ecsd-client";
import { countOf, ifMissing, MOST_COUNTED } from "./reads.js";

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

export interface Forest {
  nodes: Node[];
  /** The top holds every target, since there are too many to search for roots unasked. */
  lacksRoots: boolean;
}

/** All of a short list are put in order, so that they keep their places between reads. */
async function readPage(
  client: Client,
  query: string,
  limit: number,
): Promise<[Entity[], total: number]> {
  const { entities } = await client.request("query", { query, return: "ids", limit: limit + 1 });
  if (entities.length <= limit) return [entities.sort((a, b) => a - b), entities.length];
  return [entities.slice(0, limit), await countOf(client, query)];
}

export async function readTree(
  client: Client,
  relation: RelationDefinition,
  open: Openings,
  insistsOnRoots: boolean,
): Promise<Forest> {
  const branch = async (path: string, query: string, depth: number): Promise<Node[]> => {
    const limit = open.get(path);
    if (limit === undefined) return [];
    const [entities, total] = await readPage(client, query, limit);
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

  // Where there can be cycles there may be no root, so every target is at the top.
  const { name, acyclic = false } = relation;
  const targets = `${name}(*, $this)`;
  const lacksRoots = acyclic && !insistsOnRoots && (await countOf(client, targets)) > MOST_COUNTED;
  const linked = await branch(TOP, acyclic && !lacksRoots ? `${targets}, !${name}` : targets, 0);
  const loose = await branch(LOOSE, `!${name}, !${targets}`, 1);
  const heading: Node[] =
    open.has(LOOSE) && loose.length === 0 ? [] : [{ kind: "loose", path: LOOSE, depth: 0 }];
  return { nodes: [...linked, ...heading, ...loose], lacksRoots };
}
