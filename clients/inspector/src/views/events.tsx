/** What is happening in the room, as far as it can be watched without slowing it. */
import { useEffect, useState } from "preact/hooks";
import type { Entry } from "../data/event-log.js";
import { countOf } from "../data/reads.js";
import { type Room, useLive, useRoom } from "../data/room.js";
import { count, plural } from "../ui/format.js";
import { Button } from "../ui/icon.js";
import { Choice, Summary } from "../ui/inputs.js";
import { Empty, Fault } from "../ui/states.js";
import { EventList } from "./event-list.js";

/** In a room no larger than this, even a tick that changes everything is soon encoded. */
const SMALL_ROOM = 5000;
const VALUES_A_SECOND = 40_000;
const SLOWEST_RATE = 10;
const KINDS = ["spawn", "delete", "add", "remove", "set"];
const QUIET = "Tags, relations and rare components";
const EVERYTHING = "Everything";

/** The definitions with the fewest values, as many as could all be set in every tick. */
async function quietNames({ client, components, relations, info }: Room): Promise<string[]> {
  const budget = Math.floor(VALUES_A_SECOND / Math.max(info.tick_rate, SLOWEST_RATE));
  const weighed = await Promise.all(
    [...components, ...relations].map(async ({ name, fields }) => {
      const hasValues = Object.keys(fields ?? {}).length > 0;
      return { name, values: hasValues ? await countOf(client, name, budget) : 0 };
    }),
  );
  let spent = 0;
  const fits = ({ values }: { values: number }): boolean => {
    spent += values;
    return spent <= budget;
  };
  return weighed
    .sort((a, b) => a.values - b.values)
    .filter(fits)
    .map(({ name }) => name)
    .sort();
}

function Log({ quiet }: { quiet: string[] }) {
  const { log, names, info, components, relations } = useRoom();
  const [kinds, setKinds] = useState(KINDS.filter((kind) => kind !== "set"));
  // The list holds still under the pointer, so that what is aimed at can be hit.
  const [held, hold] = useState<Entry[]>();
  const all = [...components, ...relations].map(({ name }) => name);
  const isAllQuiet = quiet.length === all.length;
  const start = (only?: string[]): void => {
    names.learn(SMALL_ROOM).catch(() => {}); // They are a nicety.
    log.start(only);
  };
  useEffect(() => {
    if (!log.state.value) start(isAllQuiet ? undefined : quiet);
  }, []);

  const state = log.state.value;
  const entries = log.entries.value[kinds.includes("set") ? "all" : "structure"];
  const shown = held ?? entries.filter(({ event }) => event === "note" || kinds.includes(event));
  const watched =
    (state?.names?.length === 1 ? state.names[0] : state?.names && QUIET) ?? EVERYTHING;
  const offered =
    isAllQuiet || info.entities <= SMALL_ROOM ? [EVERYTHING, QUIET, ...all] : [QUIET, ...quiet];
  const toggle = (kind: string) =>
    setKinds(kinds.includes(kind) ? kinds.filter((other) => other !== kind) : [...kinds, kind]);
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Watch"
          value={watched}
          options={[...new Set([...offered, watched])]}
          onChange={(name) =>
            start(name === EVERYTHING ? undefined : name === QUIET ? quiet : [name])
          }
        />
        <div class="joined">
          {KINDS.map((kind) => (
            <button
              key={kind}
              type="button"
              aria-pressed={kinds.includes(kind)}
              onClick={() => toggle(kind)}
            >
              {kind}
            </button>
          ))}
        </div>
        <Summary rest={state?.isRecording && !held ? 0 : undefined}>
          {plural(shown.length, "event")}
          {held && ", held under the pointer"}
        </Summary>
        <Button
          icon={state?.isRecording ? "pause" : "play"}
          onClick={() => (state?.isRecording ? log.stop() : start(state?.names))}
        >
          {state?.isRecording ? "Stop" : "Record"}
        </Button>
        <Button icon="trash" onClick={() => log.clear()}>
          Clear
        </Button>
      </div>
      <Fault error={state?.fault} />
      {watched === QUIET && (
        <p class="notice">
          To spare a room of {count(info.entities)} entities, this leaves out spawns, deletes and
          its most common values. To learn what became of an entity, find it by name or handle.
        </p>
      )}
      {shown.length === 0 ? (
        <Empty title={state?.isRecording ? "Waiting for events" : "Not recording"}>
          <p>The log begins when this view is first opened, and goes on behind the others.</p>
        </Empty>
      ) : (
        <div class="fill" onPointerMove={() => hold(shown)} onPointerLeave={() => hold(undefined)}>
          <EventList entries={shown} hasTicks />
        </div>
      )}
    </>
  );
}

export function Events() {
  const { value, error } = useLive(quietNames, [], 5000);
  return value ? <Log quiet={value} /> : <Fault error={error} />;
}
