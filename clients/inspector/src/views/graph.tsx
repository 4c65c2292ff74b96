/** Edges as a picture: the first of the room's, or those around one entity. */
import type { Entity } from "ecsd-client";
import { useEffect, useMemo, useState } from "preact/hooks";
import { go, route } from "../app/route.js";
import { seriesColour, styleOf } from "../app/theme.js";
import { readFirstEdges, readNeighbourhood } from "../data/graph.js";
import { useLive, useRoom } from "../data/room.js";
import { count, plural } from "../ui/format.js";
import { IconButton } from "../ui/icon.js";
import { Choice, Summary } from "../ui/inputs.js";
import type { Size } from "../ui/size.js";
import {
  boxAround,
  type Camera,
  centredOn,
  drawRing,
  Legend,
  type Scene,
  Stage,
} from "../ui/stage.js";
import { Empty, Fault } from "../ui/states.js";
import { EntityLink, isOpenEntity } from "../ui/values.js";
import { visible } from "../ui/visible.js";
import { Layout, type Link, radiusOf, type Vertex } from "./graph-layout.js";

const MARGIN = 60;
const ARROW = 6;
/** With more in sight than this, only the hubs have labels. */
const MOST_LABELS = 50;
const LONGEST_LABEL = 28;

function fit(vertices: Vertex[], size: Size): Camera {
  const box = boxAround(vertices);
  const across = (size.width - 2 * MARGIN) / (box.high.x - box.low.x);
  const down = (size.height - 2 * MARGIN) / (box.high.y - box.low.y);
  const zoom = Math.max(Math.min(across, down, 2.5), 0.01);
  return centredOn(box, { x: zoom, y: zoom }, size);
}

function drawLinks(
  { context, project }: Scene,
  links: Link[],
  colour: string,
  hasArrows: boolean,
): void {
  context.lineWidth = 1;
  context.strokeStyle = `${styleOf(colour)}b0`;
  for (const { source, target } of links) {
    const [from, to] = [project(source), project(target)];
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const back = (length: number, turn: number, { x, y } = to): [number, number] => [
      x - length * Math.cos(angle + turn),
      y - length * Math.sin(angle + turn),
    ];
    const [x, y] = back(radiusOf(target) + 2, 0);
    context.beginPath(); // Many short paths are drawn far faster than one that crosses itself.
    context.moveTo(from.x, from.y);
    context.lineTo(x, y);
    for (const turn of hasArrows ? [0.4, -0.4] : []) {
      context.moveTo(x, y);
      context.lineTo(...back(ARROW, turn, { x, y }));
    }
    context.stroke();
  }
}

function drawVertices(
  scene: Scene,
  vertices: Vertex[],
  nameOf: (entity: Entity) => string | undefined,
): void {
  const { context, project, width, height } = scene;
  const [leaf, hub] = [styleOf("faint"), styleOf("muted")];
  const inSight = vertices
    .map((vertex) => ({ vertex, ...project(vertex) }))
    .filter(({ x, y }) => x > 0 && y > 0 && x < width && y < height);
  for (const { vertex, x, y } of inSight) {
    context.beginPath();
    context.arc(x, y, radiusOf(vertex), 0, 2 * Math.PI);
    context.fillStyle = vertex.sources > 0 ? hub : leaf;
    context.fill();
    if (isOpenEntity(vertex.entity)) drawRing(scene, vertex, radiusOf(vertex) + 4);
  }
  const labelled =
    inSight.length > MOST_LABELS ? inSight.filter(({ vertex }) => vertex.sources > 1) : inSight;
  Object.assign(context, {
    fillStyle: styleOf("text"),
    strokeStyle: styleOf("surface"),
    lineWidth: 4,
    lineJoin: "round",
    textAlign: "center",
  });
  for (const { vertex, x, y } of labelled.slice(0, MOST_LABELS)) {
    const label = visible(nameOf(vertex.entity) ?? `#${vertex.entity}`).slice(0, LONGEST_LABEL);
    context.strokeText(label, x, y + radiusOf(vertex) + 14);
    context.fillText(label, x, y + radiusOf(vertex) + 14);
  }
}

export function Graph() {
  const { relations, names } = useRoom();
  const all = relations.map(({ name }) => name);
  const relation = all.find((name) => name === route.value.relation);
  const centre = Number(route.value.around) || undefined;
  const wanted = relations.filter(({ name }) => !relation || name === relation);
  const { value, error, rest } = useLive(
    ({ client }) =>
      centre ? readNeighbourhood(client, wanted, centre) : readFirstEdges(client, wanted),
    [relation, centre],
    1000,
  );
  const [, setSteps] = useState(0);
  const layout = useMemo(() => new Layout(() => setSteps((steps) => steps + 1)), []);
  useEffect(() => value && layout.show(value.edges), [value]);
  useEffect(() => () => layout.stop(), []);

  const series = relations
    .map(({ name, symmetric }, index) => ({
      label: name,
      colour: seriesColour(index),
      hasArrows: !symmetric,
      links: layout.links.filter((link) => link.relation === name),
    }))
    .filter(({ links }) => links.length > 0);
  const draw = (scene: Scene): void => {
    for (const { links, colour, hasArrows } of series) drawLinks(scene, links, colour, hasArrows);
    drawVertices(scene, layout.vertices, (entity) => names.of(entity));
  };
  return (
    <>
      <div class="toolbar">
        <Choice
          label="Relation"
          none="All"
          value={relation ?? ""}
          options={all}
          onChange={(name) => go({ relation: name || undefined })}
        />
        {centre && (
          <span class="choice">
            Around <EntityLink entity={centre} />
            <IconButton
              icon="close"
              label="Show the whole room"
              onClick={() => go({ around: undefined })}
            />
          </span>
        )}
        <Summary rest={rest}>
          {value?.isPartial && "only the first "}
          {value && plural(value.edges.length, "edge")}
        </Summary>
      </div>
      <Fault error={error} />
      {value?.edges.length === 0 ? (
        <Empty title="No edges to show">
          <p>They appear here as entities are related.</p>
        </Empty>
      ) : (
        <Stage
          key={`${relation} ${centre}`}
          label="Graph"
          marks={layout.vertices}
          fit={(size) => fit(layout.vertices, size)}
          draw={draw}
        >
          <Legend items={series.map((one) => ({ ...one, note: count(one.links.length) }))} />
        </Stage>
      )}
    </>
  );
}
