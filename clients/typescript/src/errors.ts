/** The one kind of error that the client gives, whether it comes from the daemon or the link. */

export type DaemonErrorKind =
  | "parse_error"
  | "invalid_request"
  | "unknown_method"
  | "invalid_params"
  | "unauthorized"
  | "forbidden"
  | "no_room"
  | "not_found"
  | "conflict"
  | "cycle"
  | "invalid_value"
  | "bad_query"
  | "limit"
  | "storage"
  | "script";

export type ClientErrorKind =
  /** The call was never sent, so it had no effect. */
  | "offline"
  /** The link failed. A call that gets this had no effect, and can be made again. */
  | "disconnected"
  /** A write was sent and not answered. It may or may not have been applied. */
  | "outcome_unknown"
  /** What answered does not speak this client's protocol. */
  | "protocol";

export type ErrorKind = DaemonErrorKind | ClientErrorKind;

export interface WireError {
  code: number;
  message: string;
  data: {
    kind: DaemonErrorKind;
    offset?: number;
    index?: number;
    subscription?: number;
    deleted_room?: string;
  };
}

export class EcsdError extends Error {
  override readonly name = "EcsdError";
  /** The JSON-RPC code, if the daemon gave the error. */
  declare readonly code?: number;
  /** For `bad_query`, the byte of the query at which it is wrong. */
  declare readonly offset?: number;
  /** For a transaction, the position of the command that failed. */
  declare readonly index?: number;
  /** For a warning that ends a subscription, its number. */
  declare readonly subscription?: number;
  /** For the warning that the client's room has been deleted, its name. */
  declare readonly deleted_room?: string;

  constructor(
    readonly kind: ErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function fromWire({ code, message, data }: WireError): EcsdError {
  return Object.assign(new EcsdError(data.kind, message), { code }, data);
}

/** Puts a cause under an error of this kind, whose message then ends with the cause's. */
export function because(kind: ErrorKind, what: string, cause: unknown): EcsdError {
  const why = cause instanceof Error ? cause.message : String(cause);
  return new EcsdError(kind, `${what}: ${why}`, { cause });
}
