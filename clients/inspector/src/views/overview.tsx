/** How a room is doing, and what it is made of. */
import type { ComponentChildren } from "preact";
import { addressWith } from "../app/route.js";
import { problemsOf } from "../data/problems.js";
import { counted, countOf } from "../data/reads.js";
import { useLive, useRoom } from "../data/room.js";
import { type Line, TimeChart } from "../ui/charts.js";
import { brief, bytes, count, duration, plural } from "../ui/format.js";
import { List } from "../ui/list.js";
import { EntityLink } from "../ui/values.js";

const TICK_LINES: Line[] = [
  { label: "Mean", colour: "series-0", of: ({ mean }) => mean },
  { label: "Slowest", colour: "series-1", of: ({ slowest }) => slowest },
];
const ENTITY_LINES: Line[] = [
  { label: "Alive", colour: "series-2", of: ({ entities }) => entities },
];
const ROW_HEIGHT = 30;
const MOST_ROWS_IN_SIGHT = 10;

function Figure(props: { title: string; value: string; note: string; isBad?: boolean }) {
  return (
    <div class={props.isBad ? "figure bad" : "figure"}>
      <dt>{props.title}</dt>
      <dd class="value">{props.value}</dd>
      <dd class="muted clip">{props.note}</dd>
    </div>
  );
}

function Figures() {
  const { info, samples } = useRoom();
  const last = samples.at(-1);
  const budget = info.tick_rate > 0 ? 1000 / info.tick_rate : undefined;
  const dropped = samples.reduce((sum, sample) => sum + sample.dropped, 0);
  const scriptMemory = info.script_memory && `and ${bytes(info.script_memory)} for its script`;
  return (
    <dl class="figures card">
      <Figure
        title="Tick time"
        value={duration(last?.mean)}
        note={budget ? `of ${duration(budget)} a frame` : "ticks on demand"}
        isBad={(last?.mean ?? 0) > (budget ?? Number.POSITIVE_INFINITY)}
      />
      <Figure
        title="Ticks a second"
        value={last ? count(last.ticksPerSecond) : "–"}
        note={`frame ${count(info.frame)}`}
      />
      <Figure
        title="Dropped frames"
        value={count(info.dropped_frames)}
        note={`${dropped ? count(dropped) : "none"} lately`}
        isBad={dropped > 0}
      />
      <Figure
        title="Entities"
        value={count(info.entities)}
        note={info.durable ? "saved to disk" : "in memory only"}
      />
      <Figure title="Memory" value={bytes(info.memory)} note={scriptMemory || "for its world"} />
      <Figure title="Connections" value={count(info.connections)} note="counting this page" />
    </dl>
  );
}

interface TableProps<T> {
  title: string;
  items: T[];
  none: string;
  row(item: T): ComponentChildren;
}

function Table<T>({ title, items, none, row }: TableProps<T>) {
  return (
    <section class="card">
      <h2>
        {title} <span class="count">{count(items.length)}</span>
      </h2>
      {items.length === 0 ? (
        <p class="muted">{none}</p>
      ) : (
        <div
          class="framed"
          style={{ height: Math.min(items.length, MOST_ROWS_IN_SIGHT) * ROW_HEIGHT }}
        >
          <List
            label={title}
            items={items}
            rowHeight={ROW_HEIGHT}
            columns="minmax(0, 1fr) auto"
            row={row}
          />
        </div>
      )}
    </section>
  );
}

function Definition({ name, note }: { name: string; note: string }) {
  const { value } = useLive(({ client }) => countOf(client, name), [name], 2000);
  return (
    <>
      <span class="clip" title={note}>
        <a href={addressWith({ view: "query", query: name, order: undefined })}>{name}</a>
        <span class="muted aside">{note}</span>
      </span>
      <span class="number">{value !== undefined && counted(value)}</span>
    </>
  );
}

function Tables() {
  const { info, components, relations } = useRoom();
  const context = useLive(({ client }) => client.request("context.get"), [], 2000).value;
  return (
    <div class="cards">
      <Table
        title="Systems"
        items={info.systems}
        none="Nothing runs in this room's frames."
        row={({ name, failures }) => (
          <>
            <bdi class="clip">{name}</bdi>
            <span class={failures ? "status bad" : "status good"}>
              {failures ? plural(failures, "failure") : "ok"}
            </span>
          </>
        )}
      />
      <Table
        title="Components"
        items={components}
        none="None is defined."
        row={({ name, fields }) => (
          <Definition name={name} note={Object.keys(fields ?? {}).join(", ")} />
        )}
      />
      <Table
        title="Relations"
        items={relations}
        none="None is defined."
        row={({ name, on_delete_target: policy }) => (
          <Definition
            name={name}
            note={
              { delete: "dies with its target", restrict: "protects its target", remove: "" }[
                policy ?? "remove"
              ]
            }
          />
        )}
      />
      <Table
        title="Seats"
        items={info.players}
        none="No player has a seat."
        row={({ subject, seat, connected }) => (
          <>
            <span class="line">
              <bdi class="clip">{subject}</bdi>
              {seat && <EntityLink entity={seat} />}
            </span>
            <span class={connected ? "status good" : "status idle"}>
              {connected ? "connected" : seat ? "away" : "reserved"}
            </span>
          </>
        )}
      />
      <Table
        title="Context"
        items={Object.entries(context?.values ?? {})}
        none="The room has no data of its own."
        row={([key, value]) => (
          <>
            <bdi class="clip">{key}</bdi>
            <code class="clip context-value" title={JSON.stringify(value)}>
              {brief(value)}
            </code>
          </>
        )}
      />
    </div>
  );
}

export function Overview() {
  const { info, samples } = useRoom();
  return (
    <div class="page">
      {problemsOf(info).map(({ title, detail }) => (
        <div key={detail} class="fault">
          <b>{title}</b>
          <pre>{detail}</pre>
        </div>
      ))}
      <Figures />
      <div class="charts">
        <TimeChart title="Tick time" samples={samples} lines={TICK_LINES} format={duration} />
        <TimeChart
          title="Entities"
          samples={samples}
          lines={ENTITY_LINES}
          format={(total) => (Number.isInteger(total) ? count(total) : "")}
        />
      </div>
      <Tables />
    </div>
  );
}
