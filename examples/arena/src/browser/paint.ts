/** The palette, and the few strokes that everything is drawn with. */
import type { Point } from "../rules.js";

export type Pen = CanvasRenderingContext2D;
export type Outline = readonly (readonly [x: number, y: number])[];

export const TURN = 2 * Math.PI;
/** style.css has the same colours, for the panels. */
const COLOURS: Record<string, string> = {
  ember: "#ff7a59",
  tide: "#3ec9ff",
  gem: "#5cf2b0",
  star: "#ffd75e",
  patch: "#e39bff",
};

export function colourOf(teamOrItem: string | undefined): string {
  return COLOURS[teamOrItem ?? ""] ?? "#ffffff";
}

/** Gives a pen for a blank canvas that has a pixel for each of the screen's. */
export function penFor(canvas: HTMLCanvasElement): Pen {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d") as Pen;
  pen.reset();
  pen.lineCap = "round";
  pen.lineJoin = "round";
  return pen;
}

/** The same number from 0 to 1 each time, so that scenery needs no state. */
export function noise(seed: number): number {
  return Math.abs(Math.sin(seed * 127.1) * 43758.5453) % 1;
}

export function circle({ x, y }: Point, radius: number): Path2D {
  const path = new Path2D();
  path.arc(x, y, radius, 0, TURN);
  return path;
}

export function polygon(corners: Outline): Path2D {
  const path = new Path2D();
  for (const [x, y] of corners) path.lineTo(x, y);
  path.closePath();
  return path;
}

/** Evenly spaced corners, the first straight up. */
export function radial(count: number, radiusOf: (corner: number) => number): Outline {
  return Array.from({ length: count }, (_, corner) => {
    const angle = (corner / count) * TURN;
    return [Math.sin(angle) * radiusOf(corner), -Math.cos(angle) * radiusOf(corner)];
  });
}

export function fill(pen: Pen, path: Path2D, style: string | CanvasGradient): void {
  pen.fillStyle = style;
  pen.fill(path);
}

export function stroke(pen: Pen, path: Path2D, style: string, width: number): void {
  pen.strokeStyle = style;
  pen.lineWidth = width;
  pen.stroke(path);
}

/** `alpha` is two hexadecimal digits. */
export function glow(pen: Pen, at: Point, radius: number, colour: string, alpha: string): void {
  const light = pen.createRadialGradient(at.x, at.y, 0, at.x, at.y, radius);
  light.addColorStop(0, colour + alpha);
  light.addColorStop(1, `${colour}00`);
  fill(pen, circle(at, radius), light);
}

export function label(pen: Pen, text: string, at: Point, size: number, colour: string): void {
  pen.font = `700 ${size}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = colour;
  pen.fillText(text, at.x, at.y);
}

/** Draws with the origin moved and turned. */
export function placed(pen: Pen, at: Point, angle: number, draw: () => void): void {
  pen.save();
  pen.translate(at.x, at.y);
  pen.rotate(angle);
  draw();
  pen.restore();
}
