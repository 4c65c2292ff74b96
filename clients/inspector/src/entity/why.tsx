/** What became of an entity that is not alive. */
import type { Cause, Deletion, Fate, HeardChange, Ref } from "ecsd-client";
import { useEffect, useState } from "preact/hooks";
import { ForkDialog } from "../app/fork-dialog.js";
import { useRoom } from "../data/room.js";
import { count, moment, plural } from "../ui/format.js";
import { Button } from "../ui/icon.js";
import { Empty, Loading } from "../ui/states.js";
import { EntityLink, EntityName } from "../ui/values.js";

/** From the entity that was deleted outright, down to this one. */
function Cascade({ fate, deleted }: { fate: Fate; deleted: Deletion }) {
  const links = [...deleted.cascade].reverse();
  const steps = [...links, fate];
  const hidden = deleted.cascade_length - links.length;
  const reason = (index: number): string => {
    if (index === 0) return "was deleted";
    const gap = index === 1 && hidden > 0 ? `, after ${plural(hidden, "other")}` : "";
    return `followed, by ${links[index - 1]?.relation}${gap}`;
  };
  return (
    <ol class="cascade">
      {steps.map((step, index) => {
        const Name = step === fate ? EntityName : EntityLink;
        return (
          <li key={step.entity}>
            <Name entity={step.entity} name={step.name ?? null} />
            <span class="muted">{reason(index)}</span>
          </li>
        );
      })}
    </ol>
  );
}

function Facts({ cause }: { cause: Cause }) {
  const facts = {
    Method: cause.method,
    Script: cause.handler,
    Subject: cause.subject,
    Role: cause.role,
    Address: cause.address,
  };
  return (
    <dl class="fields block">
      {Object.entries(facts)
        .filter(([, fact]) => fact)
        .map(([title, fact]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>
              <code>{fact}</code>
            </dd>
          </div>
        ))}
    </dl>
  );
}

/** The change that a hook heard of, and who made it. */
function Prompt({ change }: { change: HeardChange }) {
  return (
    <section aria-label="Set off by">
      <h3>Set off by</h3>
      <p>
        {change.event} <code>{change.component ?? change.relation}</code>
        {change.target !== undefined && (
          <>
            {" → "}
            <EntityLink entity={change.target} />
          </>
        )}
        {" on "}
        <EntityLink entity={change.entity} />
      </p>
      <Facts cause={change} />
    </section>
  );
}

function Account({ fate, deleted }: { fate: Fate; deleted: Deletion }) {
  const { isAdmin } = useRoom();
  const [isForking, setForking] = useState(false);
  return (
    <>
      <div class="verdict">
        <b>Deleted at tick {count(deleted.tick)}</b>
        <span>
          {moment(deleted.time)}, frame {count(deleted.frame)}
        </span>
        {fate.restored_at !== undefined && (
          <span>The room has since been restored, at tick {count(fate.restored_at)}.</span>
        )}
      </div>
      <section aria-label="Cascade">
        <h3>How</h3>
        <Cascade fate={fate} deleted={deleted} />
      </section>
      <section aria-label="Cause">
        <h3>By whom</h3>
        <Facts cause={deleted} />
      </section>
      {deleted.set_off_by && <Prompt change={deleted.set_off_by} />}
      {isAdmin && (
        <Button icon="fork" onClick={() => setForking(true)}>
          Fork from before this
        </Button>
      )}
      {isForking && <ForkDialog tick={deleted.tick - 1} onClose={() => setForking(false)} />}
    </>
  );
}

/** It asks once, since the daemon searches the journal for the answer. */
export function Why({ sought, absence }: { sought: Ref; absence: Error | undefined }) {
  const { client } = useRoom();
  const [outcome, setOutcome] = useState<Fate | Error>();
  useEffect(() => {
    client.request("why", { entity: sought }).then(setOutcome, setOutcome);
  }, []);
  if (outcome instanceof Error)
    return (
      <Empty title="Not alive">
        <p>{absence?.message}</p>
        <p>{outcome.message}</p>
      </Empty>
    );
  return outcome?.deleted ? <Account fate={outcome} deleted={outcome.deleted} /> : <Loading />;
}
