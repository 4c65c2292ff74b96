/** The client as its users see it: a typed face on a session. */
import type { State } from "./connection.js";
import { Emitter, type Unlisten } from "./emitter.js";
import { EcsdError } from "./errors.js";
import type {
  Args,
  BatchMethod,
  Encoding,
  Optional,
  Params,
  Requester,
  Result,
  Role,
  SessionMethod,
} from "./methods.js";
import { Mirror } from "./mirror.js";
import { Observer, type ObserverEvents } from "./observer.js";
import { type ClientOptions, settingsFrom } from "./options.js";
import type {
  ActionName,
  AnySchema,
  Entity,
  Messages,
  QueryRow,
  Schema,
  ViewName,
  ViewRow,
} from "./schema.js";
import { type Membership, type Message, Session, type SessionEvents } from "./session.js";

export type ClientEvents = SessionEvents;

const SESSION_METHODS: ReadonlyMap<string, string> = new Map<SessionMethod, string>([
  ["auth", "the token option"],
  ["join", "join()"],
  ["leave", "leave()"],
  ["subscribe", "subscribe() or view()"],
  ["observe", "observe()"],
  ["unsubscribe", "close() on the mirror or observer"],
]);

function refuseSessionMethod(method: string): void {
  const instead = SESSION_METHODS.get(method);
  if (instead)
    throw new EcsdError(
      "invalid_request",
      `${method} would be lost on reconnection: use ${instead}`,
    );
}

export class Client<S extends Schema = AnySchema> extends Emitter<ClientEvents> {
  /** Settles with the first attempt to connect, which is not repeated if it fails. */
  readonly ready: Promise<void>;
  readonly #session: Session;
  readonly #encoding: Encoding;
  /** The messages that have come before whoever awaits `ready` could listen for them. */
  #early: Message[] | undefined = [];

  /** Starts to connect. Listeners that are added straight away miss nothing. */
  constructor(options: ClientOptions) {
    super();
    const settings = settingsFrom(options);
    this.#encoding = settings.encoding;
    this.#session = new Session(settings, (event, ...args) => {
      if (event !== "message" || !this.#holdBack(args[0] as Message)) this.emit(event, ...args);
    });
    this.ready = new Promise((resolve, reject) => {
      const unlisten = this.on("state", (state, cause) => {
        unlisten();
        if (state === "online") resolve();
        else reject(cause ?? new EcsdError("offline", "the client was closed"));
      });
    });
    // A timer runs after all that awaits `ready`. The "state" event tells the rest of a failure.
    this.ready.then(
      () => setTimeout(() => this.#releaseEarly()),
      () => {},
    );
  }

  get state(): State {
    return this.#session.connection.state;
  }

  /** What the token allows, once the daemon has accepted it. */
  get role(): Role | undefined {
    return this.#session.connection.role;
  }

  get room(): string | undefined {
    return this.#session.membership?.room;
  }

  /** It changes when the room is loaded again or restored. */
  get epoch(): number | undefined {
    return this.#session.membership?.epoch;
  }

  /** A player's entity. It may be another after a restore, or a reconnection that came too late. */
  get seat(): Entity | undefined {
    return this.#session.membership?.seat;
  }

  /** Calls a method. Calls are sent at once, and are carried out in the order of their making. */
  readonly request = ((method: string, params?: object) =>
    this.raw(method, params)) as Requester<S>;

  /** The same with no types, for a method or param that this version of the client lacks. */
  async raw(method: string, params?: object): Promise<unknown> {
    refuseSessionMethod(method);
    return this.#session.connection.ask(method, params, (result) => result);
  }

  /** Applies commands in one tick. Each has its own result or error. */
  batch<const M extends readonly BatchMethod[]>(
    commands: { [I in keyof M]: { method: M[I]; params?: Params<S, M[I]> } },
  ): Promise<{ -readonly [I in keyof M]: Result<S, M[I]> | EcsdError }> {
    const { connection } = this.#session;
    return new Promise<unknown>((resolve, reject) => {
      if (commands.length === 0) resolve([]);
      else connection.send(connection.requests.batch(commands, resolve, reject));
    }) as Promise<never>;
  }

  /** Runs an action of the room's script, and gives what it returns. */
  async call<A extends ActionName<S>>(
    action: A,
    ...[args]: Optional<S["actions"][A]>
  ): Promise<unknown> {
    return ((await this.raw("call", { action, args })) as { value?: unknown }).value;
  }

  /**
   * Runs an action with no reply, and gives the number that a mirror's `input` will reach once it
   * has been processed. While offline it is dropped, and gives undefined. A failure is a "warning".
   */
  input<A extends ActionName<S>>(
    action: A,
    ...[args]: Optional<S["actions"][A]>
  ): number | undefined {
    return this.#session.inputs.send(action, args);
  }

  /** Mirrors a view. It resolves once the mirror has its first rows. */
  view<V extends ViewName<S>>(
    view: V,
    options?: { encoding?: Encoding },
  ): Promise<Mirror<ViewRow<S, V>>> {
    return this.#mirror({ view, ...options });
  }

  /** Mirrors a query, which a player may not do. */
  subscribe<Text extends string>(
    query: Text,
    options?: { args?: Args; encoding?: Encoding },
  ): Promise<Mirror<QueryRow<S, Text>>> {
    return this.#mirror({ query, ...options });
  }

  /** Reports each tick's changes: all of them, or those of the components and relations named. */
  async observe(
    listener: (...args: ObserverEvents<S>["events"]) => void,
    options: Params<S, "observe"> = {},
  ): Promise<Observer<S>> {
    const observer = new Observer<S>(this.#session.subscriptions, options);
    observer.on("events", listener);
    await this.#session.subscriptions.open(observer.feed);
    return observer;
  }

  /** Listens for the messages of one name that the room emits. */
  onMessage<N extends keyof Messages<S> & string>(
    name: N,
    listener: (data: Messages<S>[N], tick: number) => void,
  ): Unlisten {
    return this.on("message", (message) => {
      if (message.name === name) listener(message.data as Messages<S>[N], message.tick);
    });
  }

  /** Moves to a room, which ends the subscriptions. If the daemon refuses, it is in none. */
  join(room: string, options?: { create?: boolean }): Promise<Membership> {
    return this.#session.join({ room, ...options });
  }

  /** Leaves the room, and gives a player's seat up. */
  leave(): Promise<void> {
    return this.#session.leave();
  }

  /** Disconnects for good. A player's seat is kept for the room's `seat_grace`. */
  close(): void {
    this.#session.connection.close();
  }

  /** A message waits for the first listener, or behind one that does. */
  #holdBack(message: Message): boolean {
    if (!this.#early || (this.#early.length === 0 && this.listeners("message").length > 0))
      return false;
    this.#early.push(message);
    return true;
  }

  #releaseEarly(): void {
    const early = this.#early ?? [];
    this.#early = undefined;
    for (const message of early) if (this.state !== "closed") this.emit("message", message);
  }

  async #mirror<R>(params: {
    query?: string;
    view?: string;
    encoding?: Encoding;
  }): Promise<Mirror<R>> {
    const encoding = params.encoding ?? this.#encoding;
    const mirror = new Mirror<R>(this.#session, { ...params, encoding });
    await this.#session.subscriptions.open(mirror.feed);
    return mirror;
  }
}

/** Gives a client that is online, and in its room if it has one. */
export async function connect<S extends Schema = AnySchema>(
  options: ClientOptions,
): Promise<Client<S>> {
  const client = new Client<S>(options);
  await client.ready;
  return client;
}
