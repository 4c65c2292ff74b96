/**
 * A room's latest events. An observer cannot skip ahead, and each event costs the room its encoding,
 * so this one has a connection of its own and hangs up on a flood.
 */
import { signal } from "@preact/signals";
import type { Client, WorldEvent } from "ecsd-client";
import { count } from "../ui/format.js";

const MOST_KEPT = 10_000;
const MOST_IN_A_SECOND = 50_000;
const REDRAW_MS = 200;

export type Entry = { tick: number } & (WorldEvent | { event: "note"; text: string });

export interface LogState {
  isRecording: boolean;
  /** The definitions that are observed, if not everything is. */
  names?: string[];
  /** Why it has stopped by itself. */
  fault?: string;
}

export class EventLog {
  /** Nothing until it is first started. */
  readonly state = signal<LogState | undefined>(undefined);
  /** Newest first. Changes of value are kept apart, as they would soon push out all the rest. */
  readonly entries = signal<{ structure: Entry[]; all: Entry[] }>({ structure: [], all: [] });
  #client: Client | undefined;
  #arrived: Entry[] = [];
  #second = { start: 0, events: 0 };

  constructor(private readonly open: () => Client) {}

  async start(names?: string[]): Promise<void> {
    this.stop();
    const client = this.open();
    const fail = (cause?: Error) => this.#client === client && this.stop(cause?.message);
    this.#client = client;
    this.state.value = { isRecording: true, names };
    try {
      const observer = await client.observe((events, tick) => this.#receive(events, tick), {
        names,
      });
      observer.on("gap", (tick) =>
        this.#note(tick, "A gap: the room was restored, or the link was lost"),
      );
      observer.on("end", fail);
    } catch (error) {
      fail(error as Error);
    }
  }

  stop(fault?: string): void {
    const client = this.#client;
    this.#client = undefined;
    client?.close();
    this.state.value = { ...this.state.peek(), isRecording: false, fault };
  }

  clear(): void {
    this.entries.value = { structure: [], all: [] };
  }

  #receive(events: WorldEvent[], tick: number): void {
    const now = performance.now();
    if (now - this.#second.start > 1000) this.#second = { start: now, events: 0 };
    this.#second.events += events.length;
    for (const event of events) this.#add(Object.assign(event, { tick }));
    if (this.#second.events > MOST_IN_A_SECOND)
      this.stop(
        `Stopped to spare the room, which sent over ${count(MOST_IN_A_SECOND)} events in a second. ` +
          "Watch fewer definitions.",
      );
  }

  #note(tick: number, text: string): void {
    this.#add({ tick, event: "note", text });
  }

  #add(entry: Entry): void {
    if (this.#arrived.push(entry) === 1) setTimeout(() => this.#publish(), REDRAW_MS);
  }

  #publish(): void {
    const fresh = this.#arrived.reverse();
    const { structure, all } = this.entries.value;
    this.#arrived = [];
    this.entries.value = {
      structure: [...fresh.filter(({ event }) => event !== "set"), ...structure].slice(
        0,
        MOST_KEPT,
      ),
      all: [...fresh, ...all].slice(0, MOST_KEPT),
    };
  }
}
