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

/** A tick can set every value of a definition, and would then have to encode them all. */
const MOST_VALUES = 2000;
const KINDS = ["spawn", "delete", "add", "remove", "set"];
const QUIET = "Tags, relations and rare components";
const EVERYTHING = "Everything";

/** The definitions that have no values to set, or few. */
async function quietNames({ client, components, relations }: Room): Promise<string[]> {
  const judged = [...components, ...relations].map(async ({ name, fields }) => {
    const hasValues = Object.keys(fields ?? {}).length > 0;
    return hasValues && (await countOf(client, name, MOST_VALUES)) > MOST_VALUES ? [] : name;
  });
  return (await Promise.all(judged)).flat();
}

function Log({ quiet }: { quiet: string[] }) {
  const { log, names, info, components, relations } = useRoom();
  const [kinds, setKinds] = useState(KINDS.filter((kind) => kind !== "set"));
  // The list holds still under the pointer, so that what is aimed at can be hit.
  const [held, hold] = useState<Entry[]>();
  const allowsEverything = quiet.length === components.length + relations.length;
  const start = (only?: string[]): void => {
    names.learn(MOST_VALUES).catch(() => {}); // They are a nicety.
    log.start(only);
  };
  useEffect(() => {
    if (!log.state.value) start(allowsEverything ? undefined : quiet);
  }, []);

  const state = log.state.value;
  const entries = log.entries.value[kinds.includes("set") ? "all" : "structure"];
  const shown = held ?? entries.filter(({ event }) => event === "note" || kinds.includes(event));
  const watched = state?.names?.length === 1 ? state.names[0] : state?.names && QUIET;
  const toggle = (kind: string) =>
    setKinds(kinds.includes(kind) ? kinds.filter((other) => other !== kind) : [...kinds, kind]);
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Watch"
          value={watched ?? EVERYTHING}
          options={[allowsEverything ? EVERYTHING : QUIET, ...quiet]}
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
