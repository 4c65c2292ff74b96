/** The entities as a tree, in which each hangs from its targets by one relation. */
import type { Entity, RelationDefinition } from "ecsd-client";
import { useState } from "preact/hooks";
import { go, route } from "../app/route.js";
import { componentsOf, counted, countOf, ifMissing } from "../data/reads.js";
import { type Room, useLive, useRoom } from "../data/room.js";
import {
  childrenQuery,
  FIRST_PAGE,
  LOOSE,
  type Node,
  type Openings,
  readTree,
  TOP,
} from "../data/tree.js";
import { count, plural } from "../ui/format.js";
import { Icon } from "../ui/icon.js";
import { Choice, Summary } from "../ui/inputs.js";
import { List } from "../ui/list.js";
import { Empty, Fault } from "../ui/states.js";
import { EntityName, isOpenEntity, openEntity } from "../ui/values.js";

const INDENT = 18;
/** Details are read for whole blocks of rows, so that scrolling does not ask at every step. */
const BLOCK = 20;
const MOST_CHIPS = 6;
const MOST_SHOWN = 12_800;
/** Finding the loose entities may mean looking at them all, so a large room waits to be asked. */
const MOST_SEARCHED_UNASKED = 20_000;

interface Detail {
  children: number;
  components: string[];
}

async function readDetails(room: Room, relation: RelationDefinition, entities: Entity[]) {
  const read = async (entity: Entity): Promise<[Entity, Detail]> => {
    const [children, components] = await Promise.all([
      countOf(room.client, childrenQuery(relation, entity)).catch(ifMissing(0)),
      componentsOf(room, entity).catch(ifMissing([])),
    ]);
    return [entity, { children, components: components.map(([name]) => name) }];
  };
  return new Map(await Promise.all(entities.map(read)));
}

function Label({ node, relation, detail }: { node: Node; relation: string; detail?: Detail }) {
  if (node.kind === "loose") return <span class="muted">Not linked by {relation}</span>;
  if (node.kind === "more")
    return (
      <span class={node.shown < MOST_SHOWN ? "more" : "muted"}>
        {node.shown < MOST_SHOWN ? "Show more" : "The Query view lists the rest"}
        <span class="muted aside">
          {count(node.shown)} of {counted(node.total)}
        </span>
      </span>
    );
  return (
    <>
      <EntityName entity={node.entity} />
      {!!detail?.children && <span class="count">{counted(detail.children)}</span>}
      <span class="chips">
        {detail?.components.slice(0, MOST_CHIPS).map((name) => (
          <span key={name}>{name}</span>
        ))}
      </span>
    </>
  );
}

function Branches({ relation }: { relation: RelationDefinition }) {
  const { info, relations } = useRoom();
  const [open, setOpen] = useState<Openings>(
    () =>
      new Map(
        (info.entities <= MOST_SEARCHED_UNASKED ? [TOP, LOOSE] : [TOP]).map((path) => [
          path,
          FIRST_PAGE,
        ]),
      ),
  );
  const [insistsOnRoots, insistOnRoots] = useState(false);
  const [first, setFirst] = useState(0);
  const [end, setEnd] = useState(0);
  const tree = useLive(
    ({ client }) => readTree(client, relation, open, insistsOnRoots),
    [open, insistsOnRoots],
    1000,
  );
  const nodes = tree.value?.nodes ?? [];
  const inSight = nodes
    .slice(first, end)
    .flatMap((node) => (node.kind === "entity" ? node.entity : []));
  const details = useLive(
    (room) => readDetails(room, relation, inSight),
    [inSight.join()],
    1000,
  ).value;

  const detailOf = (node: Node) => (node.kind === "entity" ? details?.get(node.entity) : undefined);
  const canOpen = (node: Node) => node.kind === "loose" || !!detailOf(node)?.children;
  const unfold = (node: Node, isOpen: boolean): void => {
    if (node.kind === "more" || isOpen === open.has(node.path)) return;
    const others = [...open].filter(([path]) => path !== node.path);
    setOpen(new Map(isOpen ? [...others, [node.path, FIRST_PAGE]] : others));
  };
  const choose = (node: Node): void => {
    if (node.kind === "entity") openEntity(node.entity);
    else if (node.kind === "loose") unfold(node, !open.has(node.path));
    else setOpen(new Map(open).set(node.path, Math.min(node.shown * 4, MOST_SHOWN)));
  };
  const row = (node: Node) => (
    <span class="line" style={{ paddingLeft: node.depth * INDENT }}>
      <button
        type="button"
        class="twisty"
        tabIndex={-1}
        aria-label="Children"
        aria-expanded={open.has(node.path)}
        disabled={!canOpen(node)}
        onClick={() => unfold(node, !open.has(node.path))}
      >
        <Icon name="chevron" />
      </button>
      <Label node={node} relation={relation.name} detail={detailOf(node)} />
    </span>
  );
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Relation"
          value={relation.name}
          options={relations.map(({ name }) => name)}
          onChange={(name) => go({ relation: name })}
        />
        {tree.value?.lacksRoots && (
          <span class="choice">
            Every parent is listed, as searching so many may cost the room a frame.
            <button type="button" onClick={() => insistOnRoots(true)}>
              Show only roots
            </button>
          </span>
        )}
        <Summary rest={tree.rest}>{plural(info.entities, "entity", "entities")}</Summary>
      </div>
      <Fault error={tree.error} />
      {info.entities === 0 ? (
        <Empty title="This room has no entities" />
      ) : (
        <List
          label="Tree"
          items={nodes}
          row={row}
          isSelected={(node) => node.kind === "entity" && isOpenEntity(node.entity)}
          onChoose={choose}
          onKey={(key, node) =>
            /^Arrow(Left|Right)$/.test(key) && unfold(node, key === "ArrowRight")
          }
          onRange={(from, to) => {
            setFirst(Math.floor(from / BLOCK) * BLOCK);
            setEnd(Math.ceil(to / BLOCK + 0.5) * BLOCK);
          }}
        />
      )}
    </>
  );
}

export function Tree() {
  const { relations } = useRoom();
  const relation = relations.find(({ name }) => name === route.value.relation) ?? relations[0];
  return relation ? <Branches key={relation.name} relation={relation} /> : null;
}
