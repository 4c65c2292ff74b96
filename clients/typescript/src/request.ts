/** Requests as text, and what becomes of one that is never answered. */
import { because, EcsdError, fromWire, type WireError } from "./errors.js";
import type { Methods } from "./methods.js";

export type Reply = { id: number | null } & ({ result: unknown } | { error: WireError });

/** A message that awaits its answer. Exactly one of its two functions is called, once. */
export interface Request {
  /** That of its first member, if it is a batch. */
  id: number;
  text: string;
  mayWrite: boolean;
  /** Called while the reply is being read, so before anything that follows it. */
  resolve(result: unknown): void;
  reject(error: EcsdError): void;
}

/** A method that is not listed, even an unknown one, is taken to write. */
const HARMLESS: ReadonlySet<string> = new Set<keyof Methods>([
  "auth",
  "context.get",
  "database.backup",
  "get",
  "join",
  "observe",
  "ping",
  "query",
  "room.diff",
  "room.export",
  "room.history",
  "room.import",
  "room.info",
  "room.list",
  "room.snapshots",
  "rpc.discover",
  "schema",
  "subscribe",
  "token.create",
  "transfer.cancel",
  "transfer.read",
  "unsubscribe",
  "why",
]);

export function mayWrite(method: string): boolean {
  return !HARMLESS.has(method);
}

export function notSent(cause: unknown): EcsdError {
  return because("offline", "the call was not sent", cause);
}

export function unanswered(isWrite: boolean, cause: unknown): EcsdError {
  return isWrite
    ? because("outcome_unknown", "a write was not answered, so its outcome is unknown", cause)
    : because("disconnected", "the call was not answered", cause);
}

export function outcomeOf(reply: Reply): unknown {
  return "error" in reply ? fromWire(reply.error) : reply.result;
}

/** Numbers the requests of one client. Params are copied at once, by being written out. */
export class Requests {
  #nextId = 1;

  single(
    method: string,
    params: object | undefined,
    resolve: Request["resolve"],
    reject: Request["reject"],
  ): Request {
    const id = this.#nextId++;
    const text = JSON.stringify({ id, method, params });
    return { id, text, mayWrite: mayWrite(method), resolve, reject };
  }

  /** `members` is not empty. The result is a list with a result or an error for each. */
  batch(
    members: readonly { method: string; params?: object }[],
    resolve: Request["resolve"],
    reject: Request["reject"],
  ): Request {
    const id = this.#nextId;
    const numbered = members.map((member) => ({ ...member, id: this.#nextId++ }));
    const writes = members.some((member) => mayWrite(member.method));
    return { id, text: JSON.stringify(numbered), mayWrite: writes, resolve, reject };
  }
}

export function settle(request: Request, reply: Reply | Reply[]): void {
  const outcome = Array.isArray(reply) ? reply.map(outcomeOf) : outcomeOf(reply);
  if (outcome instanceof EcsdError) request.reject(outcome);
  else request.resolve(outcome);
}
