/** A room's snapshots, and what can be done with them. */
import type { Difference, Snapshot } from "ecsd-client";
import { useEffect, useState } from "preact/hooks";
import { ForkDialog } from "../app/fork-dialog.js";
import { useLive, useRoom } from "../data/room.js";
import { Dialog } from "../ui/dialog.js";
import { bytes, count, moment, plural } from "../ui/format.js";
import { IconButton } from "../ui/icon.js";
import { Summary } from "../ui/inputs.js";
import { List } from "../ui/list.js";
import { Empty, Fault, Loading } from "../ui/states.js";
import { toast } from "../ui/toasts.js";
import { EventList } from "./event-list.js";

interface Props {
  of: Snapshot;
  onClose(): void;
}

const titleOf = ({ label, snapshot }: Snapshot): string => label ?? `Snapshot ${snapshot}`;

function Restore({ of, onClose }: Props) {
  const { client, info, refresh } = useRoom();
  const restore = async (): Promise<void> => {
    await client.request("room.restore", { snapshot: of.snapshot });
    toast(`Restored ${titleOf(of)}`);
    refresh();
  };
  return (
    <Dialog
      title="Restore this room?"
      action="Restore"
      isDangerous
      onSubmit={restore}
      onClose={onClose}
    >
      <p>
        <b>{info.name}</b> goes back to <b>{titleOf(of)}</b>, from tick {count(of.tick)}, for
        everyone who is in it. All that has happened since is undone.
      </p>
      <p class="muted">To look at the past without changing the room, fork it instead.</p>
    </Dialog>
  );
}

function Forget({ of, onClose }: Props) {
  const { client, refresh } = useRoom();
  const forget = () => client.request("snapshot.delete", { snapshot: of.snapshot }).then(refresh);
  return (
    <Dialog
      title="Delete this snapshot?"
      action="Delete"
      isDangerous
      onSubmit={forget}
      onClose={onClose}
    >
      <p>
        <b>{titleOf(of)}</b> cannot be brought back.
      </p>
    </Dialog>
  );
}

function Breakdown({ tallies }: { tallies: NonNullable<Difference["breakdown"]> }) {
  return (
    <ul class="breakdown" aria-label="All the changes">
      {tallies.map(({ event, definition, count: total }) => (
        <li key={`${event} ${definition}`}>
          <b>{definition}</b> <span class={`chip ${event}`}>{`${count(total)} ${event}`}</span>
        </li>
      ))}
    </ul>
  );
}

/** It is read once, as the daemon rebuilds both worlds to compare them. */
function Changes({ of, onClose }: Props) {
  const { client } = useRoom();
  const [outcome, setOutcome] = useState<Difference | Error>();
  useEffect(() => {
    client.request("room.diff", { from_snapshot: of.snapshot }).then(setOutcome, setOutcome);
  }, []);
  const found = outcome instanceof Error ? undefined : outcome;
  const counts = Object.entries(found?.counts ?? {}).filter(([, total]) => total > 0);
  const isCut = found && counts.reduce((sum, [, total]) => sum + total, 0) > found.events.length;
  return (
    <section class="changes">
      <div class="toolbar">
        <h2 class="clip">Changes since {titleOf(of)}</h2>
        {counts.map(([kind, total]) => (
          <span key={kind} class={`chip ${kind}`}>
            {count(total)} {kind}
          </span>
        ))}
        <Summary>
          {isCut && `the first ${count(found.events.length)}, `}
          {found && `up to tick ${count(found.to.tick)}`}
        </Summary>
        <IconButton icon="close" label="Close the changes" onClick={onClose} />
      </div>
      {!!found?.breakdown?.length && <Breakdown tallies={found.breakdown} />}
      {!outcome && <Loading />}
      {outcome instanceof Error && <Fault error={outcome} />}
      {found?.events.length === 0 && <Empty title="No entity has changed" />}
      {!!found?.events.length && (
        <EventList
          entries={found.events.map((event) => ({ ...event, tick: found.to.tick }))}
          hasTicks={false}
        />
      )}
    </section>
  );
}

const ACTIONS = {
  Changes,
  Fork: ({ of, onClose }: Props) => <ForkDialog snapshot={of.snapshot} onClose={onClose} />,
  Restore,
  Delete: Forget,
};
type Action = keyof typeof ACTIONS;

export function History() {
  const { info, isAdmin } = useRoom();
  const [chosen, choose] = useState<{ action: Action; of: Snapshot }>();
  const { value, error } = useLive(({ client }) => client.request("room.snapshots"), [], 2000);
  const kept = useLive(
    async ({ client }) => (info.durable ? client.request("room.history") : undefined),
    [],
    10_000,
  ).value;
  const snapshots = [...(value?.snapshots ?? [])].reverse();
  const actions = (isAdmin ? Object.keys(ACTIONS) : ["Changes"]) as Action[];
  const Chosen = chosen && ACTIONS[chosen.action];
  return (
    <>
      <div class="toolbar">
        <span class="muted">
          {!info.durable && "This room is not durable, so it keeps no journal."}
          {kept &&
            `The journal goes back to tick ${count(kept.oldest_tick)}, and takes ${bytes(kept.journal_bytes)}.`}
        </span>
        <Summary>{plural(snapshots.length, "snapshot")}</Summary>
      </div>
      <Fault error={error} />
      {value?.snapshots.length === 0 ? (
        <Empty title="No snapshots yet">
          <p>One saves the room as it is, to compare with, fork from or go back to.</p>
        </Empty>
      ) : (
        <List
          label="Snapshots"
          items={snapshots}
          rowHeight={40}
          columns="var(--snapshot-columns)"
          header={
            <>
              <span>Snapshot</span>
              <span class="wide">Taken</span>
              <span class="number wide">Tick</span>
              <span class="number wide">Size</span>
            </>
          }
          row={(of) => (
            <>
              <bdi class={of.label ? "clip strong" : "clip muted"}>{titleOf(of)}</bdi>
              <span class="clip muted wide">{moment(of.created_at)}</span>
              <span class="number wide">{count(of.tick)}</span>
              <span class="number wide">{bytes(of.bytes)}</span>
              <span class="line actions">
                {actions.map((action) => (
                  <button
                    key={action}
                    type="button"
                    class="small"
                    onClick={() => choose({ action, of })}
                  >
                    {action}
                  </button>
                ))}
              </span>
            </>
          )}
        />
      )}
      {Chosen && (
        <Chosen key={chosen.of.snapshot} of={chosen.of} onClose={() => choose(undefined)} />
      )}
    </>
  );
}
