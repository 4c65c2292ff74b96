/** A canvas that can be panned and zoomed, on which entities can be pointed at. */
import type { Entity } from "ecsd-client";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { styleOf, theme } from "../app/theme.js";
import { IconButton } from "./icon.js";
import { type Size, useSize } from "./size.js";
import { EntityName, openEntity } from "./values.js";

const REACH = 12;
const LONGEST_CLICK = 4;

export interface Point {
  x: number;
  y: number;
}

export interface Mark extends Point {
  entity: Entity;
}

/** Takes a place to the pixel (x * scale.x + shift.x, y * scale.y + shift.y). */
export interface Camera {
  scale: Point;
  shift: Point;
}

export interface Scene extends Size, Camera {
  context: CanvasRenderingContext2D;
  project(place: Point): Point;
}

interface Props {
  label: string;
  marks: readonly Mark[];
  /** The camera that shows everything, which is used until the user moves it. */
  fit(size: Size): Camera;
  draw(scene: Scene): void;
  describe?(mark: Mark): ComponentChildren;
  children?: ComponentChildren;
}

export interface Box {
  low: Point;
  high: Point;
}

export function boxAround(places: readonly Point[]): Box {
  const first = places[0] ?? { x: 0, y: 0 };
  const [low, high] = [
    { x: first.x, y: first.y },
    { x: first.x, y: first.y },
  ];
  for (const { x, y } of places) {
    [low.x, low.y] = [Math.min(low.x, x), Math.min(low.y, y)];
    [high.x, high.y] = [Math.max(high.x, x), Math.max(high.y, y)];
  }
  return { low, high };
}

/** Puts the middle of the box in the middle of the canvas. */
export function centredOn({ low, high }: Box, scale: Point, { width, height }: Size): Camera {
  const shift = {
    x: (width - (low.x + high.x) * scale.x) / 2,
    y: (height - (low.y + high.y) * scale.y) / 2,
  };
  return { scale, shift };
}

export function drawRing({ context, project }: Scene, place: Point, radius: number): void {
  const { x, y } = project(place);
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.strokeStyle = styleOf("text");
  context.lineWidth = 2;
  context.stroke();
}

function zoomed({ scale, shift }: Camera, about: Point, factor: number): Camera {
  return {
    scale: { x: scale.x * factor, y: scale.y * factor },
    shift: { x: about.x + (shift.x - about.x) * factor, y: about.y + (shift.y - about.y) * factor },
  };
}

export function Stage({ label, marks, fit, draw, describe, children }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const dragged = useRef(0);
  const size = useSize(holder);
  const [chosen, setCamera] = useState<Camera>();
  const [pointer, setPointer] = useState<Point>();
  const camera = chosen ?? fit(size);
  const { scale, shift } = camera;
  const project = ({ x, y }: Point): Point => ({
    x: x * scale.x + shift.x,
    y: y * scale.y + shift.y,
  });

  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, size.width, size.height);
    context.font = `11px ${styleOf("sans")}`;
    draw({ context, project, ...size, ...camera });
  }, [draw, chosen, size, theme.value]);

  const markAt = (pixel: Point): Mark | undefined => {
    let [best, least] = [undefined as Mark | undefined, REACH ** 2];
    for (const mark of marks) {
      const { x, y } = project(mark);
      const distance = (x - pixel.x) ** 2 + (y - pixel.y) ** 2;
      if (distance < least) [best, least] = [mark, distance];
    }
    return best;
  };
  const pixelOf = (event: MouseEvent): Point => ({ x: event.offsetX, y: event.offsetY });
  const onPointerMove = (event: PointerEvent): void => {
    setPointer(event.buttons ? undefined : pixelOf(event));
    dragged.current += Math.abs(event.movementX) + Math.abs(event.movementY);
    if (event.buttons && dragged.current > LONGEST_CLICK)
      setCamera({ scale, shift: { x: shift.x + event.movementX, y: shift.y + event.movementY } });
  };
  const hovered = pointer && markAt(pointer);
  return (
    <div ref={holder} class="stage">
      <canvas
        ref={canvas}
        role="img"
        aria-label={label}
        class={hovered ? "pointing" : undefined}
        width={size.width * devicePixelRatio}
        height={size.height * devicePixelRatio}
        onPointerDown={(event) => {
          dragged.current = 0;
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={onPointerMove}
        onPointerLeave={() => setPointer(undefined)}
        onPointerUp={(event) => {
          const mark = dragged.current <= LONGEST_CLICK && markAt(pixelOf(event));
          if (mark) openEntity(mark.entity);
        }}
        onWheel={(event) => {
          event.preventDefault();
          setCamera(zoomed(camera, pixelOf(event), Math.exp(-event.deltaY / 500)));
        }}
      />
      {children}
      {chosen && (
        <div class="stage-tools">
          <IconButton icon="fit" label="Show everything" onClick={() => setCamera(undefined)} />
        </div>
      )}
      {hovered && (
        <div class="tip" style={{ left: project(hovered).x, top: project(hovered).y }}>
          <EntityName entity={hovered.entity} />
          {describe?.(hovered)}
        </div>
      )}
    </div>
  );
}

export function Legend({ items }: { items: { label: string; colour: string; note: string }[] }) {
  return (
    <ul class="legend">
      {items.map(({ label, colour, note }) => (
        <li key={label}>
          <i style={{ background: `var(--${colour})` }} />
          {label}
          <span class="muted">{note}</span>
        </li>
      ))}
    </ul>
  );
}
