/** Two fields of a room's entities: of all of them, or of an even sample. */
import type { Client, ComponentDefinition, Entity } from "ecsd-client";
import type { Mark } from "../ui/stage.js";
import { select } from "./reads.js";

const MOST_POINTS = 5000;
/** A sample is runs of neighbours in memory, as picking single entities would visit them all. */
const RUN = 250;
const MOST_KINDS = 7;

export interface Series {
  label: string;
  /** It does not depend on which other series have points. */
  index: number;
  marks: Mark[];
  /** Unknown, if there are more than were read of a filter's. */
  total?: number;
}

export interface Axes {
  x: string;
  y: string;
}

/** Such as "Position.x". */
export function numericFields(components: ComponentDefinition[]): string[] {
  return components.flatMap(({ name, fields }) =>
    Object.entries(fields ?? {}).flatMap(([field, type]) =>
      /^[iuf]\d/.test(type) ? `${name}.${field}` : [],
    ),
  );
}

const componentOf = (field: string): string => field.slice(0, field.indexOf("."));

async function readMarks(
  client: Client,
  query: string,
  { x, y }: Axes,
  offset: number,
  limit: number,
): Promise<Mark[]> {
  const rows = await select<[Entity, number | null, number | null]>(client, {
    query,
    select: ["$this", x, y],
    offset,
    limit,
  });
  return rows.flatMap(([entity, x, y]) => (x === null || y === null ? [] : { entity, x, y }));
}

async function readSample(
  client: Client,
  query: string,
  axes: Axes,
  total: number,
  wanted: number,
): Promise<Mark[]> {
  const runs = wanted < total ? Math.ceil(wanted / RUN) : 1;
  const reads = Array.from({ length: runs }, (_, run) =>
    readMarks(client, query, axes, Math.floor((run * total) / runs), Math.ceil(wanted / runs)),
  );
  return (await Promise.all(reads)).flat();
}

/**
 * A series for each kind of entity, which is the first other component that it has, tags before the
 * rest. Such queries are answered table by table, so counts and offsets cost next to nothing.
 */
export async function readByKind(
  client: Client,
  components: ComponentDefinition[],
  axes: Axes,
): Promise<Series[]> {
  const plotted = [componentOf(axes.x), componentOf(axes.y)];
  const hasFields = ({ fields }: ComponentDefinition) =>
    Number(Object.keys(fields ?? {}).length > 0);
  const kinds = components
    .filter(({ name }) => !plotted.includes(name))
    .sort((a, b) => hasFields(a) - hasFields(b))
    .slice(0, MOST_KINDS)
    .map(({ name }) => name);
  const groups = await Promise.all(
    [...kinds, undefined].map(async (kind, index) => {
      const query = [...plotted, ...kinds.slice(0, index).map((name) => `!${name}`), kind ?? []]
        .flat()
        .join(", ");
      const { count } = await client.request("query", { query, return: "count" });
      return { label: kind ?? (kinds.length > 0 ? "Other" : "All"), index, query, total: count };
    }),
  );
  const present = groups.filter(({ total }) => total > 0);
  const share = MOST_POINTS / present.reduce((sum, { total }) => sum + total, 0);
  return Promise.all(
    present.map(async ({ query, ...series }) => {
      const wanted = Math.min(Math.max(Math.ceil(series.total * share), RUN), series.total);
      return { ...series, marks: await readSample(client, query, axes, series.total, wanted) };
    }),
  );
}

/** The filter comes first, so that the place of a fault in it is the user's own. */
export async function readFiltered(client: Client, filter: string, axes: Axes): Promise<Series[]> {
  const query = `${filter}, ${componentOf(axes.x)}, ${componentOf(axes.y)}`;
  const marks = await readMarks(client, query, axes, 0, MOST_POINTS);
  const total = marks.length < MOST_POINTS ? marks.length : undefined;
  return marks.length > 0 ? [{ label: "Matches", index: 0, marks, total }] : [];
}
