/** Bounded reads. Only handles and definitions' names, which are identifiers, go into query text. */
import {
  type Client,
  EcsdError,
  type Entity,
  type Fields,
  type Query,
  type Ref,
} from "ecsd-client";
import { count } from "../ui/format.js";
import type { Room } from "./room.js";

/** Counting stops here, so that it costs a large room no more than a middling one. */
export const MOST_COUNTED = 100_000;
const MOST_SORTED = 5000;
/** A query has room for 4,096 words and symbols. */
const COMPONENTS_IN_A_QUERY = 1000;

export async function countOf(client: Client, query: string, most = MOST_COUNTED): Promise<number> {
  return (await client.request("query", { query, return: "count", limit: most + 1 })).count;
}

/** Keeps rows from changing places between reads, unless sorting them would be dear. */
export function steadyOrder(total: number): string | undefined {
  return total <= MOST_SORTED ? "$this" : undefined;
}

/** Shows a result of `countOf`. */
export function counted(total: number, most = MOST_COUNTED): string {
  return total > most ? `${count(most)}+` : count(total);
}

export async function select<Row extends unknown[]>(
  client: Client,
  params: Query & { select: string[]; limit: number },
): Promise<Row[]> {
  return (await client.request("query", params)).values as Row[];
}

export function isMissing(error: unknown): boolean {
  return error instanceof EcsdError && error.kind === "not_found";
}

/** For `catch`: an entity may die between one read and the next. */
export function ifMissing<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (isMissing(error)) return fallback;
    throw error;
  };
}

/** An entity's components. `get` would bring all its edges too, of which there may be millions. */
export async function componentsOf(
  { client, components }: Room,
  entity: Entity,
): Promise<[string, Fields][]> {
  const reads = [];
  for (let first = 0; first < components.length; first += COMPONENTS_IN_A_QUERY) {
    const terms = components
      .slice(first, first + COMPONENTS_IN_A_QUERY)
      .map(({ name }) => `?${name}`);
    reads.push(client.request("query", { query: `$this == #${entity}, ${terms.join(", ")}` }));
  }
  const replies = await Promise.all(reads);
  return replies.flatMap(
    ({ rows }) => Object.entries(rows[0]?.components ?? {}) as [string, Fields][],
  );
}

/** No name starts with "#", so "#7" is a handle and anything else is a name. */
export function refFrom(text: string): Ref {
  return /^#\d+$/.test(text) ? Number(text.slice(1)) : text;
}
