/** A room: its connection, its views and the entity panel beside them. */
import type { Client } from "ecsd-client";
import type { FunctionComponent } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { EventLog } from "../data/event-log.js";
import { Names } from "../data/names.js";
import { usePoll } from "../data/poll.js";
import { problemsOf } from "../data/problems.js";
import { type Room, RoomContext } from "../data/room.js";
import type { Sample } from "../data/vitals.js";
import { EntityPanel } from "../entity/panel.js";
import { Empty, Fault, Loading } from "../ui/states.js";
import { toast } from "../ui/toasts.js";
import { Events } from "../views/events.js";
import { Graph } from "../views/graph.js";
import { History } from "../views/history.js";
import { Overview } from "../views/overview.js";
import { Plot } from "../views/plot.js";
import { Query } from "../views/query.js";
import { Tree } from "../views/tree.js";
import { Controls } from "./controls.js";
import { addressWith, go, route } from "./route.js";
import type { Session } from "./session.js";

const VIEWS: Record<string, FunctionComponent> = {
  Overview,
  Tree,
  Graph,
  Plot,
  Query,
  Events,
  History,
};
const TITLES = Object.keys(VIEWS);

interface Props {
  name: string;
  access: Session;
  samples: readonly Sample[];
}

/** No key changes the room, so a stray one cannot disturb it. */
function onShortcut(event: KeyboardEvent): void {
  const isTaken = (event.target as Element).closest("input, textarea, select, dialog");
  if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  const title = TITLES[Number(event.key) - 1];
  if (title) go({ view: title.toLowerCase() });
  else if (event.key === "Escape") go({ entity: undefined });
  else if (event.key === "/") document.getElementById("find")?.focus();
  else return;
  event.preventDefault();
}

function Layout({ room }: { room: Room }) {
  const { view, entity } = route.value;
  const current = TITLES.find((title) => title.toLowerCase() === view) ?? "Overview";
  const View = VIEWS[current] ?? Overview;
  const problems = problemsOf(room.info).length;
  useLayoutEffect(() => {
    addEventListener("keydown", onShortcut);
    return () => removeEventListener("keydown", onShortcut);
  }, []);
  return (
    <RoomContext.Provider value={room}>
      <div class="room-bar">
        <nav class="tabs" aria-label="Views">
          {TITLES.map((title, index) => (
            <a
              key={title}
              href={addressWith({ view: title.toLowerCase() })}
              aria-current={title === current ? "page" : undefined}
              title={`Press ${index + 1}`}
            >
              {title}
              {title === "Overview" && problems > 0 && <span class="count bad">{problems}</span>}
            </a>
          ))}
        </nav>
        <Controls />
      </div>
      <div class="split">
        <main class="view">
          <View />
        </main>
        {entity !== undefined && <EntityPanel key={entity} sought={entity} />}
      </div>
    </RoomContext.Provider>
  );
}

function Joined({ name, access, samples, client }: Props & { client: Client }) {
  const [revision, setRevision] = useState(0);
  const names = useMemo(() => new Names(client), [client]);
  const log = useMemo(() => new EventLog(() => access.open(name)), [access, name]);
  useEffect(() => () => log.stop(), [log]);
  const { value, error } = usePoll(
    () => Promise.all([client.request("room.info"), client.request("schema")]),
    [revision],
    500,
  );
  if (!value) return error ? <Fault error={error} /> : <Loading />;
  const [info, schema] = value;
  const room: Room = {
    client,
    info,
    samples,
    names,
    log,
    revision,
    components: Object.values(schema.components),
    relations: Object.values(schema.relations),
    canWrite: access.role !== "reader",
    isAdmin: access.role === "admin",
    refresh: () => setRevision((count) => count + 1),
  };
  return <Layout room={room} />;
}

export function RoomPage(props: Props) {
  const [attempt, setAttempt] = useState(0);
  const [outcome, setOutcome] = useState<Client | Error>();
  useEffect(() => {
    const client = props.access.open(props.name);
    const fail = (cause?: Error) => cause && setOutcome(cause);
    client.ready.then(() => setOutcome(client), fail);
    client.on("leave", fail);
    client.on("warning", (error) => toast(error.message, "bad"));
    return () => client.close();
  }, [props.access, props.name, attempt]);

  if (!outcome) return <Loading />;
  if (!(outcome instanceof Error)) return <Joined {...props} client={outcome} />;
  return (
    <Empty title="This room is out of reach">
      <p>{outcome.message}</p>
      <button type="button" onClick={() => setAttempt(attempt + 1)}>
        Try again
      </button>
    </Empty>
  );
}
