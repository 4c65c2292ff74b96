/** Places a graph's entities. Those that stay from one reading to the next keep their places. */
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Entity } from "ecsd-client";
import { type Edge, keyOf } from "../data/graph.js";
import type { Mark } from "../ui/stage.js";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const LINK_LENGTH = 46;

export interface Vertex extends Mark {
  /** How many edges point at it. */
  sources: number;
}

export interface Link {
  source: Vertex;
  relation: string;
  target: Vertex;
}

export const radiusOf = ({ sources }: Vertex): number =>
  Math.min(3.5 + Math.sqrt(sources) * 1.3, 13);

export class Layout {
  vertices: Vertex[] = [];
  links: Link[] = [];
  #shape = "";
  readonly #simulation = forceSimulation<Vertex>()
    .force("repel", forceManyBody().strength(-70))
    .force(
      "collide",
      forceCollide<Vertex>((vertex) => radiusOf(vertex) + 3),
    )
    .force("x", forceX().strength(0.045))
    .force("y", forceY().strength(0.07))
    .alphaDecay(0.04)
    .alphaMin(0.01)
    .stop();

  constructor(onMove: () => void) {
    this.#simulation.on("tick", onMove);
  }

  show(edges: Edge[]): void {
    const shape = edges.map(keyOf).sort().join();
    if (shape === this.#shape) return;
    const old = new Map(this.vertices.map((vertex) => [vertex.entity, vertex]));
    const kept = new Map<Entity, Vertex>();
    const place = (entity: Entity, near = { x: 0, y: 0 }): Vertex => {
      const [x, y] = [Math.cos, Math.sin].map((wave) => wave(entity * GOLDEN_ANGLE) * LINK_LENGTH);
      const fresh = { entity, x: near.x + (x ?? 0), y: near.y + (y ?? 0) };
      const vertex = kept.get(entity) ?? Object.assign(old.get(entity) ?? fresh, { sources: 0 });
      kept.set(entity, vertex);
      return vertex;
    };
    this.links = edges.map((edge) => {
      const target = place(edge.target, old.get(edge.source));
      target.sources++;
      return { source: place(edge.source, target), relation: edge.relation, target };
    });
    this.vertices = [...kept.values()];
    this.#shape = shape;

    const novelty =
      this.vertices.filter(({ entity }) => !old.has(entity)).length / (kept.size || 1);
    this.#simulation
      .force("link", null)
      .nodes(this.vertices)
      .force("link", forceLink(this.links).distance(LINK_LENGTH))
      .alpha(Math.max(novelty, this.#simulation.alpha(), 0.08))
      .restart();
  }

  stop(): void {
    this.#simulation.stop();
  }
}
