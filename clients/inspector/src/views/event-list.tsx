/** Events, one to a line, whether they were observed or found by comparing. */
import type { Fields } from "ecsd-client";
import { addressWith } from "../app/route.js";
import type { Entry } from "../data/event-log.js";
import { count } from "../ui/format.js";
import { List } from "../ui/list.js";
import { EntityLink, EntityName, FieldValues, isOpenEntity, openEntity } from "../ui/values.js";

type Listed = Entry & { name?: string; before?: Fields };

/** The fields that differ from the other side's, so that a change is not lost among the rest. */
function unlike(values: Fields | undefined, other: Fields | undefined): Fields | undefined {
  if (!values || !other) return values;
  return Object.fromEntries(
    Object.entries(values).filter(
      ([field, value]) => JSON.stringify(value) !== JSON.stringify(other[field]),
    ),
  );
}

function Detail({ entry }: { entry: Listed }) {
  if (entry.event === "note") return <span class="muted">{entry.text}</span>;
  if (entry.event === "delete")
    return (
      <a class="why" href={addressWith({ entity: `#${entry.entity}` })}>
        why?
      </a>
    );
  if (entry.component === undefined && entry.relation === undefined) return null;
  return (
    <>
      <b>{entry.component ?? entry.relation}</b>
      {entry.relation !== undefined && <EntityLink entity={entry.target} />}
      {entry.before && [<FieldValues key="" values={unlike(entry.before, entry.value)} />, "→"]}
      <FieldValues values={unlike(entry.value, entry.before)} />
      {"cause" in entry && <span class="muted">as its target was deleted</span>}
    </>
  );
}

export function EventList({ entries, hasTicks }: { entries: Listed[]; hasTicks: boolean }) {
  return (
    <List
      label="Events"
      items={entries}
      columns={`${hasTicks ? "72px" : ""} 64px minmax(120px, 200px) minmax(200px, 1fr)`}
      header={
        <>
          {hasTicks && <span class="number">Tick</span>}
          <span>Event</span>
          <span>Entity</span>
          <span>Detail</span>
        </>
      }
      row={(entry) => (
        <>
          {hasTicks && <span class="number muted">{count(entry.tick)}</span>}
          <span class={`chip ${entry.event}`}>{entry.event}</span>
          {"entity" in entry ? <EntityName entity={entry.entity} name={entry.name} /> : <span />}
          <span class="line">
            <Detail entry={entry} />
          </span>
        </>
      )}
      isSelected={(entry) => "entity" in entry && isOpenEntity(entry.entity)}
      onChoose={(entry) => "entity" in entry && openEntity(entry.entity)}
    />
  );
}
