/** Changing a row in place, so that it stays what a fresh query would give. */
import { isEmpty, isSame, overwrite, own, put } from "./records.js";
import type { Entity, Fields } from "./schema.js";

export interface WireEdge {
  target: Entity;
  data?: Fields;
  match?: WireRow;
}

/** A row, or what differs in one: then a null component and an empty list or `up` are gone. */
export interface WireRow {
  entity: Entity;
  name?: string;
  components?: Record<string, Fields | null>;
  relations?: Record<string, WireEdge[]>;
  up?: Record<string, { entity: Entity; value: Fields }>;
}

/** The daemon's order is unspecified. This one is the same in any encoding, on any link. */
export function sortEdges({ relations }: WireRow): void {
  for (const name in relations) {
    const edges = relations[name] as WireEdge[];
    edges.sort((a, b) => a.target - b.target);
    for (const { match } of edges) if (match) sortEdges(match);
  }
}

function store<T>(record: Record<string, T> = {}, name: string, value?: T): Record<string, T> {
  if (value) put(record, name, value);
  else delete record[name];
  return record;
}

/** Applies a change, and gives the names of the components and relations in it, and any "up". */
export function applyChange(row: WireRow, { components, relations, up }: WireRow): string[] {
  const names: string[] = [];
  for (const name in components) {
    const [old, value] = [own(row.components, name), components[name]];
    if (old && value) overwrite(old, value);
    else row.components = store(row.components, name, value);
    names.push(name);
  }
  for (const name in relations) {
    const edges = relations[name];
    row.relations = store(row.relations, name, edges?.length ? edges : undefined);
    names.push(name);
  }
  if (up) {
    row.up = up;
    names.push("up");
  }
  if (row.components && isEmpty(row.components)) delete row.components;
  if (row.relations && isEmpty(row.relations)) delete row.relations;
  if (row.up && isEmpty(row.up)) delete row.up;
  return names;
}

function differences<T>(
  old: Record<string, T> | undefined,
  fresh: Record<string, T> | undefined,
  gone: T,
): Record<string, T> {
  const found: Record<string, T> = {};
  for (const name in old) if (!own(fresh, name)) put(found, name, gone);
  for (const name in fresh)
    if (!isSame(own(old, name), fresh[name])) put(found, name, fresh[name] as T);
  return found;
}

/** The least change that turns one whole row into another. Both have their edges sorted. */
export function changeBetween(old: WireRow, fresh: WireRow): WireRow {
  return {
    entity: old.entity,
    components: differences(old.components, fresh.components, null),
    relations: differences(old.relations, fresh.relations, []),
    up: isSame(old.up, fresh.up) ? undefined : (fresh.up ?? {}),
  };
}
