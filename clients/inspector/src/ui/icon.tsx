/** Icons, each a stroked path on a grid of 16, and the buttons that carry them. */
import type { ComponentChildren } from "preact";

const PATHS = {
  camera: "M2 5h2.5l1-2h5l1 2H14v8H2zM8 11a2.2 2.2 0 1 0 0-4.4A2.2 2.2 0 0 0 8 11",
  chevron: "m6 4 4 4-4 4",
  close: "m4 4 8 8m0-8-8 8",
  exit: "M6.5 2.5h-4v11h4M10.5 5l3 3-3 3m3-3h-7",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
  fork: "M8 14V9L3.5 4.5M8 9l4.5-4.5M3 7.5V4h3.5m3 0H13v3.5",
  graph:
    "M8 5.5a1.7 1.7 0 1 0 0-3.4 1.7 1.7 0 0 0 0 3.4M7 5.5l-3 5m5-5 3 5M3.5 14a1.7 1.7 0 1 0 0-3.4 1.7 1.7 0 0 0 0 3.4m9 0a1.7 1.7 0 1 0 0-3.4 1.7 1.7 0 0 0 0 3.4",
  moon: "M13.5 9.5a5.7 5.7 0 1 1-7-7 5 5 0 0 0 7 7",
  pause: "M5.5 3.5v9m5-9v9",
  play: "m4.5 3 8 5-8 5z",
  search: "M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9m3.3-1.2 3.2 3.2",
  step: "m3.5 3.5 6 4.5-6 4.5zm9 0v9",
  sun: "M8 10.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5M8 1.5V3m0 10v1.5M1.5 8H3m10 0h1.5M3.4 3.4l1 1m7.2 7.2 1 1m0-9.2-1 1m-7.2 7.2-1 1",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2m-6 0 .6 9h6.8l.6-9",
};

type IconName = keyof typeof PATHS;

interface Props {
  icon: IconName;
  disabled?: boolean;
  onClick(): void;
}

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Button({ icon, children, ...rest }: Props & { children: ComponentChildren }) {
  return (
    <button type="button" {...rest}>
      <Icon name={icon} />
      <span>{children}</span>
    </button>
  );
}

export function IconButton({ icon, label, ...rest }: Props & { label: string }) {
  return (
    <button type="button" class="quiet" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
