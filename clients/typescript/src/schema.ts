/** The shapes of a room's data, in terms of its schema. */

/** An entity's handle. */
export type Entity = number;
/** A handle or a name. */
export type Ref = Entity | string;

/** What `ecsctl types` generates. Each member maps names to what its comment says. */
export interface Schema {
  /** The fields. */
  components: object;
  /** The fields of each edge. */
  relations: object;
  /** The query, as a literal type. */
  views: object;
  /** The args. */
  actions: object;
  /** The data. A room does not declare its messages, so this is written by hand. */
  messages?: object;
}

export type Fields = Record<string, unknown>;

/** The schema of a room that nothing is known of. */
export interface AnySchema extends Schema {
  components: Record<string, Fields>;
  relations: Record<string, Fields>;
  views: Record<string, string>;
  actions: Record<string, Fields>;
}

export type ComponentName<S extends Schema> = keyof S["components"] & string;
export type RelationName<S extends Schema> = keyof S["relations"] & string;
export type ViewName<S extends Schema> = keyof S["views"] & string;
export type ActionName<S extends Schema> = keyof S["actions"] & string;
export type Messages<S extends Schema> = S extends { messages: infer M } ? M : Fields;

export type Edge<S extends Schema, R extends RelationName<S>> = {
  target: Entity;
  /** The target's own row, under `->`. */
  match?: Row<S>;
} & (string extends keyof S["relations"][R]
  ? { data?: S["relations"][R] }
  : { data: S["relations"][R] });

interface PartialRow<S extends Schema> {
  entity: Entity;
  name?: string;
  components?: Partial<S["components"]>;
  relations?: { [R in RelationName<S>]?: Edge<S, R>[] };
  up?: { [C in ComponentName<S>]?: { entity: Entity; value: S["components"][C] } };
}

/** One entity. Empty members are left out. `Has` names components that it is certain to hold. */
export type Row<
  S extends Schema = AnySchema,
  Has extends ComponentName<S> = never,
> = PartialRow<S> & ([Has] extends [never] ? unknown : { components: Pick<S["components"], Has> });

type Space = " " | "\n" | "\r" | "\t";
type Trim<T> = T extends `${Space}${infer Rest}` | `${infer Rest}${Space}` ? Trim<Rest> : T;

/** A query's terms, up to the first bracket or quote, beyond which a comma may be an inner one. */
type LeadingTerms<Query, Found = never> = Query extends `${infer Term},${infer Rest}`
  ? Term extends `${string}${"(" | '"' | "'"}${string}`
    ? Found
    : LeadingTerms<Rest, Found | Trim<Term>>
  : Found | Trim<Query>;

/** The components that every row of a query holds. An unknown schema or query promises none. */
export type Certain<S extends Schema, Query> =
  string extends ComponentName<S> ? never : Extract<LeadingTerms<Query>, ComponentName<S>>;

/** The rows of a query whose text is known. */
export type QueryRow<S extends Schema, Query> = Row<S, Certain<S, Query>>;
export type ViewRow<S extends Schema, V extends ViewName<S>> = QueryRow<S, S["views"][V]>;

type Mutation = "add" | "set" | "remove";

/** One thing that an observer is told. For `remove`, `value` is the last one. */
export type WorldEvent<S extends Schema = AnySchema> = { entity: Entity } & (
  | { event: "spawn" | "delete"; component?: never; relation?: never }
  | {
      [C in ComponentName<S>]: {
        event: Mutation;
        component: C;
        relation?: never;
        value: S["components"][C];
      };
    }[ComponentName<S>]
  | {
      [R in RelationName<S>]: {
        event: Mutation;
        component?: never;
        relation: R;
        target: Entity;
        value: S["relations"][R];
        cause?: "target_deleted";
      };
    }[RelationName<S>]
);
