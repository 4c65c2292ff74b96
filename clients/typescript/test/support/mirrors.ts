/** Checks on mirrors. */
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import type { Client, Encoding, Mirror, Row } from "ecsd-client";

export const ENCODINGS: readonly Encoding[] = ["binary", "json"];

function sortEdges(row: Row): Row {
  for (const edges of Object.values(row.relations ?? {})) {
    edges?.sort((a, b) => a.target - b.target);
    for (const { match } of edges ?? []) if (match) sortEdges(match);
  }
  return row;
}

/** What a mirror of the query should hold, by the time that this resolves. */
export async function freshRows(client: Client, query: string): Promise<Map<number, Row>> {
  const { rows } = await client.request("query", { query });
  return new Map(rows.map((row) => [row.entity, sortEdges(row)]));
}

/** Lists a mirror's events from now on, such as "change bob Health". */
export function record(mirror: Mirror): string[] {
  const log: string[] = [];
  mirror.on("enter", ({ name }) => log.push(`enter ${name}`));
  mirror.on("change", ({ name }, names) => log.push(`change ${name} ${[...names].sort()}`));
  mirror.on("leave", ({ name }) => log.push(`leave ${name}`));
  mirror.on("end", (cause) => log.push(`end ${cause?.kind}`));
  log.length = 0;
  return log;
}

function partsOf(row: Row): Record<string, unknown> {
  return { ...row.components, ...row.relations, up: row.up };
}

/** Rebuilds the rows from the events alone, and throws if one says too much or too little. */
export function shadow(mirror: Mirror): Map<number, Row> {
  const rows = new Map<number, Row>();
  mirror.on("enter", (row) => {
    assert.ok(!rows.has(row.entity));
    rows.set(row.entity, structuredClone(row));
  });
  mirror.on("leave", (row) => assert.ok(rows.delete(row.entity)));
  mirror.on("change", (row, names) => {
    const [before, after] = [partsOf(rows.get(row.entity) as Row), partsOf(row)];
    const differing = Object.keys({ ...before, ...after }).filter(
      (name) => !isDeepStrictEqual(before[name], after[name]),
    );
    assert.deepEqual([...names].sort(), differing.sort());
    rows.set(row.entity, structuredClone(row));
  });
  return rows;
}
