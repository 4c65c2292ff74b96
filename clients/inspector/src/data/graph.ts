/** As many of a room's edges as a picture can show. */
import type { Client, Entity, RelationDefinition } from "ecsd-client";
import { ifMissing, select } from "./reads.js";

const MOST_EDGES = 400;
const HOPS = 2;
const MOST_FROM_ONE_END = 60;
const MOST_FOLLOWED = 30;

export interface Edge {
  source: Entity;
  relation: string;
  target: Entity;
}

export interface Excerpt {
  edges: Edge[];
  isPartial: boolean;
}

export const keyOf = ({ source, relation, target }: Edge): string =>
  `${source} ${relation} ${target}`;

/** An end that is not given is any entity. */
async function readEdges(
  client: Client,
  { name: relation, symmetric }: RelationDefinition,
  ends: Partial<Edge>,
  limit: number,
): Promise<Excerpt> {
  const pair = [
    ends.source ? `#${ends.source}` : "$source",
    ends.target ? `#${ends.target}` : "$target",
  ];
  const params = { query: `${relation}(${pair.join(", ")})`, select: pair, limit: limit + 1 };
  const rows = await select<[Entity, Entity]>(client, params).catch(ifMissing([]));
  // A symmetric edge is found from both ends, and is drawn once.
  const pairs = rows.slice(0, limit).map((row) => (symmetric ? row.sort((a, b) => a - b) : row));
  const edges = pairs.map(([source, target]) => ({ source, relation, target }));
  return { edges, isPartial: rows.length > limit };
}

function merge(parts: Excerpt[]): Excerpt {
  const edges = [
    ...new Map(parts.flatMap((part) => part.edges).map((edge) => [keyOf(edge), edge])).values(),
  ];
  return {
    edges: edges.slice(0, MOST_EDGES),
    isPartial: edges.length > MOST_EDGES || parts.some(({ isPartial }) => isPartial),
  };
}

/** The smaller relations come first, so that a large one does not crowd them out. */
export async function readFirstEdges(
  client: Client,
  relations: RelationDefinition[],
): Promise<Excerpt> {
  const parts = await Promise.all(
    relations.map((relation) => readEdges(client, relation, {}, MOST_EDGES)),
  );
  return merge(parts.sort((a, b) => a.edges.length - b.edges.length));
}

export async function readNeighbourhood(
  client: Client,
  relations: RelationDefinition[],
  centre: Entity,
): Promise<Excerpt> {
  const seen = new Set([centre]);
  const edgesAt = (entity: Entity) =>
    relations.flatMap((relation) =>
      [{ source: entity }, { target: entity }].map((ends) =>
        readEdges(client, relation, ends, MOST_FROM_ONE_END),
      ),
    );
  let found: Excerpt = { edges: [], isPartial: false };
  let frontier = [centre];
  for (let hop = 0; hop < HOPS; hop++) {
    found.isPartial ||= frontier.length > MOST_FOLLOWED;
    found = merge([
      found,
      ...(await Promise.all(frontier.slice(0, MOST_FOLLOWED).flatMap(edgesAt))),
    ]);
    const ends = found.edges.flatMap(({ source, target }) => [source, target]);
    frontier = ends.filter((entity) => !seen.has(entity) && seen.add(entity));
  }
  return found;
}
