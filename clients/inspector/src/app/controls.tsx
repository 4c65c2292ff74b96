/** What can be done to a room from any of its views. */
import { useState } from "preact/hooks";
import { useRoom, useWrite } from "../data/room.js";
import { Dialog } from "../ui/dialog.js";
import { count } from "../ui/format.js";
import { Button, Icon } from "../ui/icon.js";
import { toast } from "../ui/toasts.js";
import { ForkDialog } from "./fork-dialog.js";
import { go } from "./route.js";

function Find() {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const input = (event.target as HTMLFormElement).querySelector("input");
    if (!input?.value) return;
    go({ entity: input.value });
    input.value = "";
    input.blur();
  };
  return (
    <form class="find" onSubmit={submit}>
      <Icon name="search" />
      <input
        id="find"
        aria-label="Find an entity"
        placeholder="Name or #handle"
        autocomplete="off"
      />
      <kbd>/</kbd>
    </form>
  );
}

function SnapshotDialog({ onClose }: { onClose: () => void }) {
  const { client, refresh } = useRoom();
  const take = async (form: FormData): Promise<void> => {
    const label = String(form.get("label")) || undefined;
    const { snapshot } = await client.request("room.snapshot", { label });
    toast(`Saved snapshot ${label ?? snapshot}`);
    refresh();
  };
  return (
    <Dialog title="Take a snapshot" action="Take snapshot" onSubmit={take} onClose={onClose}>
      <label class="field">
        Label
        <input name="label" placeholder="Optional" autocomplete="off" />
      </label>
      <p class="muted">One with a label is kept until it is deleted. Others expire with history.</p>
    </Dialog>
  );
}

export function Controls() {
  const { info, canWrite, isAdmin } = useRoom();
  const write = useWrite();
  const [dialog, setDialog] = useState<"snapshot" | "fork">();
  const close = () => setDialog(undefined);
  const isRunning = info.tick_rate > 0 && !info.paused;
  return (
    <div class="controls">
      <span class="clock">
        {info.paused && <span class="chip warn">paused</span>}
        tick <b>{count(info.tick)}</b>
      </span>
      <Find />
      {canWrite && (
        <div class="joined">
          {info.paused ? (
            <Button icon="play" onClick={() => write("room.resume", {})}>
              Resume
            </Button>
          ) : (
            <Button icon="pause" disabled={!isRunning} onClick={() => write("room.pause", {})}>
              Pause
            </Button>
          )}
          <Button icon="step" disabled={isRunning} onClick={() => write("room.step", {})}>
            Step
          </Button>
        </div>
      )}
      {canWrite && (
        <Button icon="camera" onClick={() => setDialog("snapshot")}>
          Snapshot
        </Button>
      )}
      {isAdmin && (
        <Button icon="fork" onClick={() => setDialog("fork")}>
          Fork
        </Button>
      )}
      {dialog === "snapshot" && <SnapshotDialog onClose={close} />}
      {dialog === "fork" && <ForkDialog onClose={close} />}
    </div>
  );
}
