/** A query's rows, live. Only the pages in sight are read. */
import type { Row } from "ecsd-client";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { go, route } from "../app/route.js";
import { counted, countOf, steadyOrder } from "../data/reads.js";
import { useLive, useRoom } from "../data/room.js";
import { brief, count } from "../ui/format.js";
import { Summary } from "../ui/inputs.js";
import { List } from "../ui/list.js";
import { QueryBox, QueryFault } from "../ui/query-box.js";
import { Empty } from "../ui/states.js";
import { EntityLink, EntityName, FieldValues, isOpenEntity, openEntity } from "../ui/values.js";

const PAGE = 100;
/** A query may be a join, which is dear to count, so this is all until the user asks. */
const COUNTED_UNASKED = 10_000;
const COUNTED_WHEN_ASKED = 100_000_000;
const MOST_TARGETS = 3;

interface Column {
  title: string;
  /** The expression that orders the rows by it. */
  order?: string;
  /** It holds text or JSON, which takes what room there is. */
  isWide?: boolean;
  cell(row: Row): ComponentChildren;
}

/** A definition may be called "constructor". */
function own<T>(record: Partial<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

function Targets({ edges = [] }: { edges?: { target: number }[] }) {
  return (
    <>
      {edges.slice(0, MOST_TARGETS).map(({ target }) => (
        <EntityLink key={target} entity={target} />
      ))}
      {edges.length > MOST_TARGETS && (
        <span class="count">+{count(edges.length - MOST_TARGETS)}</span>
      )}
    </>
  );
}

function* columnsOf(sample: Row): Generator<Column> {
  for (const [name, values] of Object.entries(sample.components ?? {})) {
    const fields = Object.keys(values ?? {});
    if (fields.length === 0) yield { title: name, cell: (row) => own(row.components, name) && "✓" };
    for (const field of fields) {
      const title = `${name}.${field}`;
      const cell = (row: Row) => (
        <code class="clip">{brief(own(row.components, name)?.[field])}</code>
      );
      const isWide = ["string", "object"].includes(typeof values?.[field]);
      yield { title, order: title, isWide, cell };
    }
  }
  for (const name of Object.keys(sample.relations ?? {}))
    yield { title: name, cell: (row) => <Targets edges={own(row.relations, name)} /> };
  for (const name of Object.keys(sample.up ?? {}))
    yield { title: `up ${name}`, cell: (row) => <FieldValues values={own(row.up, name)?.value} /> };
}

/** A click orders by it, a second turns the order round, and a third gives it up. */
function Heading({ title, order }: Column) {
  if (!order) return <span class="clip">{title}</span>;
  const orders = [order, `${order} desc`, undefined];
  const at = orders.indexOf(route.value.order ?? "");
  return (
    <button type="button" class="heading clip" onClick={() => go({ order: orders[at + 1] })}>
      {title} {["↑", "↓"][at]}
    </button>
  );
}

function Results({ query }: { query: string }) {
  const { order } = route.value;
  const [offset, setOffset] = useState(0);
  const [most, setMost] = useState(COUNTED_UNASKED);
  // Columns stay once they have been seen, so that they do not come and go as rows do.
  const known = useMemo(() => new Map<string, Column>(), []);
  const { value, error, rest } = useLive(
    async ({ client }) => {
      const total = await countOf(client, query, most);
      const { rows } = await client.request("query", {
        query,
        order_by: order ?? steadyOrder(total),
        offset,
        limit: 3 * PAGE,
      });
      for (const row of rows) for (const column of columnsOf(row)) known.set(column.title, column);
      return { total, offset, rows };
    },
    [offset, order, most],
    250,
  );
  const columns = [...known.values()];
  const at = (index: number) => value?.rows[index - value.offset];
  return (
    <>
      <div class="toolbar extent">
        {value && value.total > most && (
          <button type="button" onClick={() => setMost(COUNTED_WHEN_ASKED)}>
            Count all
          </button>
        )}
        {value && !error && (
          <Summary rest={rest}>
            {counted(value.total, most)} {value.total === 1 ? "row" : "rows"}
          </Summary>
        )}
      </div>
      {error && <QueryFault query={query} error={error} />}
      {!error && value?.total === 0 && <Empty title="Nothing matches just now" />}
      {!error && !!value?.total && (
        <List
          label="Results"
          items={{ length: Math.min(value.total, most), at }}
          columns={`220px ${columns.map(({ isWide }) => `minmax(130px, ${isWide ? 480 : 180}px)`).join(" ")}`}
          header={[
            <span key="">Entity</span>,
            ...columns.map((column) => <Heading key={column.title} {...column} />),
          ]}
          row={(row) => (
            <>
              <EntityName entity={row.entity} name={row.name ?? null} />
              {columns.map(({ title, cell }) => (
                <span key={title} class="line">
                  {cell(row)}
                </span>
              ))}
            </>
          )}
          isSelected={({ entity }) => isOpenEntity(entity)}
          onChoose={({ entity }) => openEntity(entity)}
          onRange={(first) => setOffset(Math.max(Math.floor(first / PAGE) - 1, 0) * PAGE)}
        />
      )}
    </>
  );
}

function Examples({ onRun }: { onRun(query: string): void }) {
  const { components, relations } = useRoom();
  const [component, relation] = [components[0]?.name, relations.at(-1)?.name];
  const examples = [
    ["", "Every entity"],
    component && [component, "Those that have a component"],
    component && [`${component}, !${relation}`, "and lack a relation"],
    [`${relation}(*, $this)`, "The targets of a relation"],
  ];
  return (
    <Empty title="Ask the room">
      <div class="examples">
        {examples.filter(Array.isArray).map(([query, meaning]) => (
          <button key={query} type="button" onClick={() => onRun(query)}>
            <code>{query || "(empty)"}</code>
            <span class="muted">{meaning}</span>
          </button>
        ))}
      </div>
    </Empty>
  );
}

export function Query() {
  const { refresh } = useRoom();
  const { query } = route.value;
  const run = (text: string) =>
    text === query ? refresh() : go({ query: text, order: undefined });
  return (
    <div class="query">
      <div class="toolbar">
        <QueryBox
          label="Query"
          placeholder="Position, Health.hp < 10, !ChildOf"
          query={query ?? ""}
          onRun={run}
        />
      </div>
      {query === undefined ? <Examples onRun={run} /> : <Results key={query} query={query} />}
    </div>
  );
}
