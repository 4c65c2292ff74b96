/** Entities and their values, in a line. */
import { signal } from "@preact/signals";
import type { Entity, Fields } from "ecsd-client";
import { addressWith, go } from "../app/route.js";
import { useRoom } from "../data/room.js";
import { brief } from "./format.js";

/** The entity in the panel, which the route may have given by name. */
export const entityInPanel = signal<Entity | undefined>(undefined);

export function openEntity(entity: Entity): void {
  go({ entity: `#${entity}` });
}

export function isOpenEntity(entity: Entity): boolean {
  return entityInPanel.value === entity;
}

interface Props {
  entity: Entity;
  /** It is looked up, unless it is given or null. */
  name?: string | null;
}

export function EntityName({ entity, name }: Props) {
  const { names } = useRoom();
  const shown = name === undefined ? names.of(entity) : name;
  return (
    <span class="entity">
      {shown && <bdi class="clip">{shown}</bdi>}
      <span class="handle">#{entity}</span>
    </span>
  );
}

export function EntityLink(props: Props) {
  return (
    <a class="entity-link" href={addressWith({ entity: `#${props.entity}` })}>
      <EntityName {...props} />
    </a>
  );
}

export function FieldValues({ values }: { values: Fields | undefined }) {
  return (
    <span class="values clip">
      {Object.entries(values ?? {}).map(([field, value]) => (
        <span key={field}>
          <i>{field}</i> {brief(value)}
        </span>
      ))}
    </span>
  );
}
