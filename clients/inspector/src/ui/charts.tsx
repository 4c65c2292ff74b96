/** A room's samples over time. */
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { styleOf, theme } from "../app/theme.js";
import type { Sample } from "../data/vitals.js";
import { useSize } from "./size.js";

const SHORTEST_SPAN = 20;

export interface Line {
  label: string;
  colour: string;
  of(sample: Sample): number | null;
}

interface Props {
  title: string;
  samples: readonly Sample[];
  lines: Line[];
  format(value: number): string;
}

function optionsFor({ lines, format }: Props): Omit<uPlot.Options, "width" | "height"> {
  const axis = {
    stroke: styleOf("muted"),
    font: `11px ${styleOf("sans")}`,
    ticks: { show: false },
    grid: { stroke: styleOf("line"), width: 1 },
  };
  const clock = (time: number) => new Date(time * 1000).toTimeString().slice(0, 8);
  return {
    padding: [10, 24, 0, 0],
    cursor: { y: false, drag: { x: false } },
    legend: { markers: { width: 0, fill: (_, index) => styleOf(lines[index - 1]?.colour ?? "") } },
    scales: {
      x: { range: (_, least, most) => [least, Math.max(most, least + SHORTEST_SPAN)] },
      y: { range: (_, __, most) => [0, most * 1.15 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        space: 90,
        grid: { show: false },
        values: (_, times) => times.map(clock),
      },
      { ...axis, size: 66, space: 36, values: (_, values) => values.map(format) },
    ],
    series: [
      {},
      ...lines.map(
        ({ label, colour }, index): uPlot.Series => ({
          label,
          stroke: styleOf(colour),
          fill: index === 0 ? `${styleOf(colour)}1f` : undefined,
          width: 1.5,
          points: { show: false },
          value: (chart, value, series, at) => {
            const shown = at === null ? chart.data[series]?.at(-1) : value;
            return typeof shown === "number" ? format(shown) : "–";
          },
        }),
      ),
    ],
  };
}

export function TimeChart(props: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>();
  const size = useSize(holder);
  const { samples, lines } = props;
  const data = (): uPlot.AlignedData => [
    samples.map(({ time }) => time),
    ...lines.map(({ of }) => samples.map(of)),
  ];
  useEffect(() => {
    if (!holder.current || size.width === 0) return;
    const made = new uPlot({ ...optionsFor(props), ...size }, data(), holder.current);
    chart.current = made;
    return () => made.destroy();
  }, [theme.value, size]);
  useEffect(() => chart.current?.setData(data()), [samples]);
  return (
    <section class="card chart">
      <h2>{props.title}</h2>
      <div ref={holder} />
    </section>
  );
}

/** The mean tick time. */
export function Sparkline({ samples }: { samples: readonly Sample[] }) {
  const most = Math.max(...samples.map(({ mean }) => mean ?? 0)) || 1;
  const step = 100 / Math.max(samples.length - 1, SHORTEST_SPAN);
  const points = samples.map(
    ({ mean }, index) => `${index * step},${23 - (20 * (mean ?? 0)) / most}`,
  );
  return (
    <svg class="sparkline" viewBox="0 0 100 24" preserveAspectRatio="none" aria-hidden="true">
      <polygon points={`0,24 ${points.join(" ")} ${step * (samples.length - 1)},24`} />
      <polyline points={points.join(" ")} />
    </svg>
  );
}
