/** Any two numeric fields against each other. */
import { useMemo } from "preact/hooks";
import { go, route } from "../app/route.js";
import { seriesColour, styleOf } from "../app/theme.js";
import { type Axes, numericFields, readByKind, readFiltered, type Series } from "../data/plot.js";
import { useLive, useRoom } from "../data/room.js";
import { count, plural } from "../ui/format.js";
import { Choice, Summary } from "../ui/inputs.js";
import { QueryBox, QueryFault } from "../ui/query-box.js";
import type { Size } from "../ui/size.js";
import {
  type Box,
  boxAround,
  type Camera,
  centredOn,
  drawRing,
  Legend,
  type Mark,
  type Scene,
  Stage,
} from "../ui/stage.js";
import { Empty } from "../ui/states.js";
import { entityInPanel, FieldValues } from "../ui/values.js";

const MARGIN = 48;
const GRID_PIXELS = 90;
const MOST_GRID_LINES = 100;
/** With more points than this, they are small squares, which are quicker to draw. */
const MOST_DISCS = 1500;

/** The 1, 2 or 5 times a power of ten that is next above. */
function roundUp(step: number): number {
  const power = 10 ** Math.floor(Math.log10(step));
  return power * ([1, 2, 5].find((factor) => factor * power >= step) ?? 10);
}

/** Round bounds keep the axes still while the entities wander within them. */
function roundBounds(low: number, high: number): [number, number] {
  const step = roundUp((high - low || Math.abs(high) || 1) / 10);
  return [Math.floor(low / step) * step, (Math.floor(high / step) + 1) * step];
}

function fit({ low, high }: Box, size: Size): Camera {
  const [[left, right], [bottom, top]] = [roundBounds(low.x, high.x), roundBounds(low.y, high.y)];
  const scale = {
    x: (size.width - 2 * MARGIN) / (right - left),
    y: -(size.height - 2 * MARGIN) / (top - bottom),
  };
  return centredOn({ low: { x: left, y: bottom }, high: { x: right, y: top } }, scale, size);
}

/** The grid's values along one axis, each with its pixel. */
function gridOf(scale: number, shift: number, pixels: number): [label: string, pixel: number][] {
  const step = roundUp(GRID_PIXELS / Math.abs(scale));
  const first = Math.ceil(Math.min(-shift / scale, (pixels - shift) / scale) / step);
  const length = Math.min(Math.ceil(pixels / Math.abs(scale) / step), MOST_GRID_LINES);
  return Array.from({ length }, (_, index) => {
    const value = (first + index) * step;
    return [`${Number(value.toPrecision(12))}`, Math.round(value * scale + shift)];
  });
}

function drawGrid({ context, scale, shift, width, height }: Scene): void {
  const [columns, rows] = [gridOf(scale.x, shift.x, width), gridOf(scale.y, shift.y, height)];
  context.fillStyle = styleOf("line");
  for (const [, x] of columns) context.fillRect(x, 0, 1, height);
  for (const [, y] of rows) context.fillRect(0, y, width, 1);
  context.fillStyle = styleOf("muted");
  for (const [label, x] of columns) context.fillText(label, x + 5, height - 8);
  for (const [label, y] of rows) if (y < height - 20) context.fillText(label, 8, y - 5);
}

function drawSeries({ context, project }: Scene, { marks, index }: Series, asDiscs: boolean): void {
  context.fillStyle = `${styleOf(seriesColour(index))}cc`;
  for (const mark of marks) {
    const { x, y } = project(mark);
    if (asDiscs) {
      context.beginPath();
      context.arc(x, y, 4, 0, 2 * Math.PI);
      context.fill();
    } else context.fillRect(x - 1.25, y - 1.25, 2.5, 2.5);
  }
}

function Picture({ series, axes }: { series: Series[]; axes: Axes }) {
  const marks = useMemo(() => series.flatMap((one) => one.marks), [series]);
  const box = useMemo(() => boxAround(marks), [marks]);
  const shown = entityInPanel.value;
  const open = marks.find(({ entity }) => entity === shown);
  const draw = (scene: Scene): void => {
    drawGrid(scene);
    for (const one of series) drawSeries(scene, one, marks.length <= MOST_DISCS);
    if (open) drawRing(scene, open, 8);
  };
  const describe = ({ x, y }: Mark) => <FieldValues values={{ [axes.x]: x, [axes.y]: y }} />;
  const items = series.map(({ label, index, total, marks }) => ({
    label,
    colour: seriesColour(index),
    note: total === undefined ? `${count(marks.length)}+` : count(total),
  }));
  return (
    <Stage
      label="Plot"
      marks={marks}
      fit={(size) => fit(box, size)}
      draw={draw}
      describe={describe}
    >
      <Legend items={items} />
    </Stage>
  );
}

function extentOf(series: Series[]): string {
  const shown = series.reduce((sum, { marks }) => sum + marks.length, 0);
  const total = series.reduce((sum, one) => sum + (one.total ?? Number.NaN), 0);
  if (Number.isNaN(total)) return `only the first ${count(shown)}`;
  return shown < total
    ? `a sample: ${count(shown)} of ${count(total)}`
    : plural(shown, "entity", "entities");
}

function LivePlot({ axes, fields, filter }: { axes: Axes; fields: string[]; filter: string }) {
  const { value, error, rest } = useLive(
    ({ client, components }) =>
      filter.trim() ? readFiltered(client, filter, axes) : readByKind(client, components, axes),
    [filter],
    50,
  );
  return (
    <>
      <div class="toolbar">
        <Choice label="X" value={axes.x} options={fields} onChange={(x) => go({ ...axes, x })} />
        <Choice label="Y" value={axes.y} options={fields} onChange={(y) => go({ ...axes, y })} />
        <QueryBox
          label="Filter"
          placeholder="Filter by a query"
          query={filter}
          onRun={(text) => go({ filter: text || undefined })}
        />
        {!error && <Summary rest={rest}>{value && extentOf(value)}</Summary>}
      </div>
      {error && <QueryFault query={filter} error={error} />}
      {!error && value?.length === 0 && <Empty title="No entity fits this plot" />}
      {!error && !!value?.length && <Picture series={value} axes={axes} />}
    </>
  );
}

export function Plot() {
  const fields = numericFields(useRoom().components);
  const choose = (axis: keyof Axes, fallback: number) =>
    fields.find((field) => field === route.value[axis]) ??
    fields.find((field) => field.endsWith(`.${axis}`)) ??
    fields[Math.min(fallback, fields.length - 1)];
  const [x, y] = [choose("x", 0), choose("y", 1)];
  if (!x || !y)
    return (
      <Empty title="Nothing to plot">
        <p>No component of this room has a numeric field.</p>
      </Empty>
    );
  return (
    <LivePlot key={`${x} ${y}`} axes={{ x, y }} fields={fields} filter={route.value.filter ?? ""} />
  );
}
