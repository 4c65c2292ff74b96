/** The params and result of every method. A test compares this with the daemon's own table. */
import type {
  ActionName,
  AnySchema,
  ComponentName,
  Entity,
  Fields,
  QueryRow,
  Ref,
  RelationName,
  Row,
  Schema,
  ViewName,
  WorldEvent,
} from "./schema.js";

export type FieldType =
  "bool" | `i${8 | 16 | 32 | 64}` | `u${8 | 16 | 32}` | `f${32 | 64}` | "string" | "json";
export type Role = "admin" | "writer" | "reader" | "player";
export type Encoding = "binary" | "json";
export type Scalar = number | string | boolean;
/** Values for a query's `$variables`. */
export type Args = Record<string, Scalar>;

type Nothing = Record<never, never>;
type NoParams = Record<string, never>;
type Named = { name: string };
type Expressions = string | readonly string[];

export interface ComponentDefinition {
  name: string;
  fields?: Record<string, FieldType>;
  on_delete?: "remove" | "delete";
}

export interface RelationDefinition extends ComponentDefinition {
  exclusive?: boolean;
  acyclic?: boolean;
  symmetric?: boolean;
  inverse?: string;
  on_delete_target?: "remove" | "delete" | "restrict";
}

export interface Update {
  query: string;
  /** Expressions by field, such as `{"Health.hp": "Health.hp - 1"}`. */
  set: Record<string, Scalar>;
  order_by?: Expressions;
  args?: Args;
}

export interface Query<Text extends string = string> {
  query: Text;
  order_by?: Expressions;
  limit?: number;
  offset?: number;
  args?: Args;
  explain?: boolean;
}

export type ComponentValues<S extends Schema> = {
  [C in ComponentName<S>]?: Partial<S["components"][C]>;
};

export interface Spawn<S extends Schema> {
  name?: string;
  /** An entity whose components and edges it starts with, but for those in `without`. */
  from?: Ref;
  without?: readonly (ComponentName<S> | RelationName<S>)[];
  components?: ComponentValues<S>;
  relations?: {
    [R in RelationName<S>]?:
      | Ref
      | readonly (Ref | { target: Ref; data?: Partial<S["relations"][R]> })[];
  };
}

export type SpawnMany<S extends Schema> =
  (Omit<Spawn<S>, "name"> & { count: number }) | { entities: readonly Spawn<S>[] };

type Relate<S extends Schema> = {
  [R in RelationName<S>]: { relation: R } & (
    | { source: Ref; target: Ref; data?: Partial<S["relations"][R]> }
    | { edges: readonly (readonly [source: Ref, target: Ref, data?: Partial<S["relations"][R]>])[] }
  );
}[RelationName<S>];

type Call<S extends Schema> = {
  [A in ActionName<S>]: { action: A; input?: number; seat?: Ref } & (Nothing extends S["actions"][A]
    ? { args?: S["actions"][A] }
    : { args: S["actions"][A] });
}[ActionName<S>];

export interface Joined {
  tick: number;
  /** It changes when the room is loaded again or restored. */
  epoch: number;
  /** A player's entity. */
  seat?: Entity;
}

export interface Match {
  script: string;
  subject: string;
  labels?: Fields;
  /** The seconds that the token lasts. */
  ttl?: number;
}

export interface Matched {
  room: string;
  token: string;
  /** When the token expires, in seconds since 1970. */
  exp: number;
}

export interface RoomOptions {
  tick_rate?: number;
  max_seats?: number;
  seat_grace?: number;
  empty_ttl?: number;
  locked?: boolean;
}

export interface RoomSummary {
  name: string;
  durable: boolean;
  tick_rate: number;
  paused: boolean;
  connections: number;
  id_space?: string;
  script?: string;
  labels?: Fields;
  /** How many are taken, if any is. */
  seats?: number;
  tick: number;
  frame: number;
  dropped_frames: number;
  entities: number;
  memory: number;
  /** All the time that its ticks have taken since it was loaded. */
  busy_ms: number;
  /** Of the last second or two. */
  slowest_tick_ms: number;
  /** Its script would not load, so it runs no frames. */
  halted?: true;
  /** Its script or a system has failed in the last minute. */
  failing?: true;
  /** It has left memory until it is next wanted. */
  asleep?: true;
  /** Why it could not be loaded. */
  damage?: string;
}

export interface RoomInfo extends RoomSummary {
  epoch: number;
  seed: number | string;
  digest?: string;
  players: { subject: string; seat?: Entity; connected: boolean }[];
  script_memory?: number;
  subscription_memory?: number;
  script_failures?: { failures: number; error: string }[];
  /** Why the room is halted. */
  script_error?: string;
  systems: { name: string; failures: number; error?: string }[];
}

export interface RoomSchema {
  components: Record<string, ComponentDefinition>;
  relations: Record<string, RelationDefinition>;
  views?: Record<string, Named & { query: string }>;
  actions?: Record<string, Named & { args?: Record<string, string> }>;
  systems?: (Named & Update)[];
}

export interface Snapshot {
  snapshot: number;
  label?: string;
  tick: number;
  frame: number;
  bytes: number;
  created_at: number;
}

/** A snapshot's id or label. */
export type SnapshotRef = number | string;

export interface Moment {
  tick: number;
  frame: number;
}

export interface Difference<S extends Schema = AnySchema> {
  from: Moment;
  to: Moment;
  /** Up to the limit. A `set` also has the value that it replaced. */
  events: (WorldEvent<S> & { name?: string; before?: Fields })[];
  counts: Record<WorldEvent["event"], number>;
  /** All the events by component or relation, if the limit has cut them short. */
  breakdown?: { event: WorldEvent["event"]; definition: string; count: number }[];
  context: Record<string, { before?: unknown; value?: unknown }>;
  definitions: { added: string[]; changed: string[]; removed: string[] };
}

/** Who sent the request that made a change, and which part of a script made it. */
export interface Cause {
  role?: Role;
  subject?: string;
  address?: string;
  method?: string;
  handler?: string;
}

/** A change that a hook heard of. */
export type HeardChange = Cause & { event: WorldEvent["event"]; entity: Entity } & (
    | { component: string; relation?: never; target?: never }
    | { component?: never; relation: string; target: Entity }
  );

export interface Deletion extends Moment, Cause {
  /** Seconds since 1970. */
  time: number;
  /** If the handler is a hook. */
  set_off_by?: HeardChange;
  /** From the target whose death took this entity, to the one that was deleted outright. */
  cascade: { relation: string; entity: Entity; name?: string }[];
  cascade_length: number;
}

export type Fate = { entity: Entity; name?: string } & (
  | { alive: true; deleted?: never; restored_at?: never }
  | {
      alive: false;
      deleted: Deletion;
      /** The tick of the room's last restore, if that came after the deletion. */
      restored_at?: number;
    }
);

/** The daemon's methods, as OpenRPC. */
export interface Discovery {
  openrpc: string;
  info: { title: string; version: string };
  methods: {
    name: string;
    summary: string;
    params: { name: string; summary: string; required: boolean; schema: Fields }[];
    "x-role": Role | "none";
    "x-effect": "read" | "write" | "control";
    "x-needs-room": boolean;
  }[];
}

export type Ticked<T = Nothing> = T & { tick: number };
type Roomless<P, R = Nothing> = { params: P; result: R };
type InRoom<P, R = Nothing> = { params: P; result: Ticked<R> };

/** The reads and writes of a world, which a transaction can hold. */
interface WorldMethods<S extends Schema> {
  spawn: InRoom<Spawn<S> | SpawnMany<S>, { entity?: Entity; entities?: Entity[] }>;
  set: InRoom<{ entity: Ref; components: ComponentValues<S> }>;
  remove: InRoom<{ entity: Ref; components: readonly ComponentName<S>[] }>;
  relate: InRoom<Relate<S>, { changed: number }>;
  unrelate: InRoom<
    { relation: RelationName<S> } & (
      | { source: Ref; target?: Ref }
      | { edges: readonly (readonly [source: Ref, target: Ref])[] }
    ),
    { changed: number }
  >;
  delete: InRoom<
    ({ entity: Ref } | { entities: readonly Ref[] } | { query: string; args?: Args }) & {
      dry_run?: boolean;
    },
    { deleted: number; entities?: Entity[] }
  >;
  update: InRoom<Update, { updated: number }>;
  get: InRoom<{ entity: Ref }, Row<S>>;
  query: InRoom<
    Query & { return?: "rows" | "ids" | "count"; select?: Expressions },
    { rows?: Row<S>[]; entities?: Entity[]; count?: number; values?: unknown[][]; plan?: unknown }
  >;
  call: InRoom<Call<S>, { value?: unknown }>;
  emit: InRoom<{ name: string; data?: unknown; to?: Ref | readonly Ref[] }>;
  "component.define": InRoom<ComponentDefinition>;
  "component.delete": InRoom<Named, { deleted: number }>;
  "relation.define": InRoom<RelationDefinition>;
  "relation.delete": InRoom<Named, { deleted: number }>;
  "system.define": InRoom<Named & Update>;
  "system.delete": InRoom<Named>;
  "view.define": InRoom<Named & { query: string }>;
  "view.delete": InRoom<Named>;
  schema: InRoom<NoParams, RoomSchema>;
  "context.set": InRoom<{ values: Fields }>;
  "context.get": InRoom<NoParams, { values: Fields }>;
}

/** The methods that change a connection's state, which the client has to know of to restore it. */
interface SessionMethods<S extends Schema> {
  auth: Roomless<{ token: string }, { role: Role } & Partial<Joined>>;
  join: Roomless<{ room: string; create?: boolean }, Joined>;
  leave: Roomless<NoParams>;
  subscribe: InRoom<
    ({ query: string; args?: Args } | { view: ViewName<S> }) & { encoding?: Encoding },
    { subscription: number; rows?: Row<S>[] }
  >;
  observe: InRoom<
    { names?: readonly (ComponentName<S> | RelationName<S>)[] },
    { subscription: number }
  >;
  unsubscribe: InRoom<{ subscription: number }>;
}

export interface Methods<S extends Schema = AnySchema> extends WorldMethods<S>, SessionMethods<S> {
  transaction: InRoom<
    { commands: readonly Command<S>[]; require?: string; args?: Args },
    { results: Fields[] }
  >;
  ping: Roomless<NoParams>;
  "rpc.discover": Roomless<NoParams, Discovery>;
  "token.create": Roomless<
    { role: Role; room: string; subject?: string; ttl?: number },
    { token: string; exp: number }
  >;
  "room.create": Roomless<
    Named &
      RoomOptions & {
        durable?: boolean;
        context?: Fields;
        id_space?: string;
        seed?: number | string;
        script?: string;
        labels?: Fields;
      }
  >;
  "room.match": Roomless<Match, Matched>;
  "room.list": Roomless<NoParams, { rooms: RoomSummary[] }>;
  "room.delete": Roomless<Named>;
  "room.info": InRoom<{ digest?: boolean }, RoomInfo>;
  "room.configure": InRoom<RoomOptions>;
  "room.pause": InRoom<NoParams>;
  "room.resume": InRoom<NoParams>;
  "room.step": InRoom<{ frames?: number; dt?: number }, { frame: number }>;
  "room.reset": InRoom<NoParams, { deleted: number }>;
  "room.reload": InRoom<NoParams>;
  "room.snapshot": InRoom<{ label?: string }, { snapshot: number }>;
  "room.snapshots": InRoom<NoParams, { snapshots: Snapshot[] }>;
  "snapshot.delete": InRoom<{ snapshot: SnapshotRef }>;
  "room.restore": InRoom<{ snapshot: SnapshotRef }, { epoch: number; frame: number }>;
  "room.fork": InRoom<
    Named & { snapshot?: SnapshotRef; tick?: number; paused?: boolean; durable?: boolean },
    { from: Moment }
  >;
  "room.diff": InRoom<
    ({ from: number } | { from_snapshot: SnapshotRef }) & {
      to?: number;
      to_snapshot?: SnapshotRef;
      entity?: Ref;
      limit?: number;
    },
    Difference<S>
  >;
  "room.history": InRoom<
    NoParams,
    { oldest_tick: number; oldest_time?: number; journal_bytes: number }
  >;
  why: InRoom<{ entity: Ref }, Fate>;
  "room.export": InRoom<
    { snapshot?: SnapshotRef; tick?: number },
    { entities: number; from: Moment }
  >;
  "room.import": Roomless<Named & { paused?: boolean; durable?: boolean }, { page_size: number }>;
  "database.backup": Roomless<NoParams, { size: number }>;
  "transfer.read": Roomless<NoParams, { data: string; progress: number; last: boolean }>;
  "transfer.write": Roomless<
    { data?: string; last?: boolean },
    { room?: string; entities?: number; script_error?: string }
  >;
  "transfer.cancel": Roomless<NoParams>;
}

export type SessionMethod = keyof SessionMethods<Schema>;
/** What `request` takes. The client has a function of its own for each of the rest. */
export type Method = Exclude<keyof Methods, SessionMethod>;
export type RoomlessMethod = {
  [M in Method]: Methods[M]["result"] extends Ticked ? never : M;
}[Method];
export type BatchMethod = keyof WorldMethods<Schema> | "transaction";
export type Params<S extends Schema, M extends keyof Methods> = Methods<S>[M]["params"];
export type Result<S extends Schema, M extends keyof Methods> = Methods<S>[M]["result"];

/** A last argument, which can be left out if it may be empty. */
export type Optional<T> = Nothing extends T ? [params?: T] : [params: T];

/** A step of a transaction. `as` labels a spawned entity, which later steps write as `$label`. */
export type Command<S extends Schema = AnySchema> = {
  [M in keyof WorldMethods<S>]: { method: M; params?: Params<S, M>; as?: string };
}[keyof WorldMethods<S>];

/** Calls a method. The first forms are those whose params decide the shape of the result. */
export interface Requester<S extends Schema> {
  (method: "spawn", params: SpawnMany<S>): Promise<Ticked<{ entities: Entity[] }>>;
  (method: "spawn", params?: Spawn<S>): Promise<Ticked<{ entity: Entity }>>;
  (method: "query", params: Query & { return: "ids" }): Promise<Ticked<{ entities: Entity[] }>>;
  (method: "query", params: Query & { return: "count" }): Promise<Ticked<{ count: number }>>;
  (
    method: "query",
    params: Query & { select: Expressions },
  ): Promise<Ticked<{ values: unknown[][] }>>;
  <Text extends string>(
    method: "query",
    params: Query<Text> & { return?: "rows" },
  ): Promise<Ticked<{ rows: QueryRow<S, Text>[]; plan?: unknown }>>;
  <M extends Method>(method: M, ...params: Optional<Params<S, M>>): Promise<Result<S, M>>;
}
