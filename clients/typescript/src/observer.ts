/** A room's changes as events. Unlike rows, those missed while offline cannot be made up. */
import { Emitter } from "./emitter.js";
import type { EcsdError } from "./errors.js";
import type { AnySchema, Schema, WorldEvent } from "./schema.js";
import type { Feed, Subscriptions } from "./subscriptions.js";

export interface ObserverEvents<S extends Schema> {
  /** One tick's net change. */
  events: [events: WorldEvent<S>[], tick: number];
  /** After a reconnection or a restore: its events do not tell what happened up to this tick. */
  gap: [tick: number];
  /** There is no cause if the end was asked for. */
  end: [cause?: EcsdError];
}

export class Observer<S extends Schema = AnySchema> extends Emitter<ObserverEvents<S>> {
  /** @internal */
  readonly feed: Feed;
  readonly #subscriptions: Subscriptions;

  /** @internal */
  constructor(subscriptions: Subscriptions, params: object) {
    super();
    this.#subscriptions = subscriptions;
    this.feed = {
      method: "observe",
      params: structuredClone(params),
      awaitsPush: false,
      // Nobody has the observer yet when it first opens.
      opened: ({ tick }) => this.emit("gap", tick),
      pushed: (push: { events: WorldEvent<S>[]; tick: number; reset?: boolean }) =>
        push.reset ? this.emit("gap", push.tick) : this.emit("events", push.events, push.tick),
      ended: (cause) => this.emit("end", cause),
    };
  }

  close(): void {
    this.#subscriptions.close(this.feed);
  }
}
