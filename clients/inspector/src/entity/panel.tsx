/** The entity that the route names: its editor while it lives, and then what became of it. */
import type { Entity } from "ecsd-client";
import { useEffect, useState } from "preact/hooks";
import { go } from "../app/route.js";
import { readEntity } from "../data/entity.js";
import { isMissing, refFrom } from "../data/reads.js";
import { useLive, useRoom } from "../data/room.js";
import { IconButton } from "../ui/icon.js";
import { Fault } from "../ui/states.js";
import { EntityName, entityInPanel } from "../ui/values.js";
import { Components } from "./components.js";
import { DeleteDialog } from "./delete.js";
import { Edges } from "./edges.js";
import { Why } from "./why.js";

export function EntityPanel({ sought }: { sought: string }) {
  const { canWrite } = useRoom();
  const [doomed, setDoomed] = useState<Entity>();
  const ref = refFrom(sought);
  const { value, error } = useLive((room) => readEntity(room, ref), [], 250);
  const living = error ? undefined : value;
  const entity = typeof ref === "number" ? ref : value?.entity;
  useEffect(() => {
    entityInPanel.value = entity;
    return () => {
      entityInPanel.value = undefined;
    };
  }, [entity]);
  return (
    <aside class="panel" aria-label="Entity">
      <header>
        <h2 class="clip">
          {living && <EntityName entity={living.entity} name={living.name} />}
          {!living && (typeof ref === "number" ? <EntityName entity={ref} /> : <bdi>{ref}</bdi>)}
        </h2>
        {living && (
          <IconButton
            icon="graph"
            label="Show its neighbours in the graph"
            onClick={() =>
              go({
                view: "graph",
                around: `${living.entity}`,
                entity: `#${living.entity}`,
                relation: undefined,
              })
            }
          />
        )}
        {living && canWrite && (
          <IconButton icon="trash" label="Delete entity" onClick={() => setDoomed(living.entity)} />
        )}
        <IconButton icon="close" label="Close" onClick={() => go({ entity: undefined })} />
      </header>
      <div key={value?.entity} class="body">
        {isMissing(error) ? <Why sought={ref} absence={error} /> : <Fault error={error} />}
        {living && <Components of={living} />}
        {living && <Edges of={living} />}
      </div>
      {doomed && <DeleteDialog entity={doomed} onClose={() => setDoomed(undefined)} />}
    </aside>
  );
}
