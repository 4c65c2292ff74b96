/**
 * JSON-RPC over one WebSocket, from its opening to its end. Every request that is sent is settled,
 * and no handler is called after `ended`.
 */
import { openSocket } from "#socket";
import { because, EcsdError, fromWire, type WireError } from "./errors.js";
import { notSent, type Reply, type Request, type Requests, settle, unanswered } from "./request.js";
import type { Socket } from "./socket/socket.js";

export interface LinkHandlers {
  opened(): void;
  notification(method: string, params: unknown): void;
  binary(message: Uint8Array): void;
  warning(error: EcsdError): void;
  ended(cause: EcsdError): void;
}

type Incoming = Reply | Reply[] | { method: string; params: unknown };

/** Silence is counted in beats, not by the clock, so a process that was suspended gets to read. */
const BEATS_BEFORE_PING = 2;
const BEATS_BEFORE_DEATH = 4;

/** The close code of a daemon that has just given its reason as a warning. */
const DISMISSED = 1008;

const ignore = (): void => {};

export class Link {
  readonly #socket: Socket;
  readonly #requests: Requests;
  readonly #handlers: LinkHandlers;
  readonly #heartbeat: ReturnType<typeof setInterval>;
  /** In the order of sending, which is that of the replies. */
  readonly #awaited = new Map<number, Request>();
  /** Errors for messages that the daemon could not read as far as their ids. */
  readonly #unclaimed: EcsdError[] = [];
  #lastWarning: EcsdError | undefined;
  #silentBeats = 0;
  #isOpen = false;
  #end: EcsdError | undefined;

  constructor(url: string, timeout: number, requests: Requests, handlers: LinkHandlers) {
    this.#requests = requests;
    this.#handlers = handlers;
    this.#socket = openSocket(url, {
      open: () => this.#opened(),
      text: (message) => this.#receive(() => this.#read(JSON.parse(message))),
      binary: (message) => this.#receive(() => handlers.binary(message)),
      close: (code, reason) => this.#finish(this.#explainClose(url, code, reason)),
    });
    this.#heartbeat = setInterval(() => this.#beat(timeout), timeout / BEATS_BEFORE_DEATH);
  }

  send(request: Request): void {
    if (this.#end) {
      request.reject(notSent(this.#end));
      return;
    }
    this.#awaited.set(request.id, request);
    this.#socket.send(request.text);
  }

  /** Sends a message that gets no reply. */
  post(text: string): void {
    this.#socket.send(text);
  }

  close(cause: EcsdError): void {
    this.#socket.close();
    this.#finish(cause);
  }

  abandon(cause: EcsdError): void {
    this.#socket.abandon();
    this.#finish(cause);
  }

  #opened(): void {
    if (this.#end) return;
    this.#isOpen = true;
    this.#silentBeats = 0;
    this.#handlers.opened();
  }

  #receive(read: () => void): void {
    if (this.#end) return;
    this.#silentBeats = 0;
    try {
      read();
    } catch (error) {
      this.abandon(because("protocol", "a message could not be read", error));
    }
  }

  #read(message: Incoming): void {
    if (Array.isArray(message)) this.#answer(message[0]?.id, message);
    else if (!("method" in message)) this.#readReply(message);
    else if (message.method === "warning") this.#warn(fromWire(message.params as WireError));
    else this.#handlers.notification(message.method, message.params);
  }

  #warn(warning: EcsdError): void {
    this.#lastWarning = warning;
    this.#handlers.warning(warning);
  }

  /** An error with no id is for a request that the next reply passes over, or else for a post. */
  #readReply(reply: Reply): void {
    if (reply.id === null && "error" in reply) {
      this.#unclaimed.push(fromWire(reply.error));
      this.#ping();
    } else {
      this.#answer(reply.id, reply);
    }
  }

  #answer(id: number | null | undefined, reply: Reply | Reply[]): void {
    const request = this.#awaited.get(id ?? 0);
    if (!request) throw new Error("it answers no request");
    if (this.#unclaimed.length > 0) this.#assignUnclaimed(request);
    if (this.#awaited.delete(request.id)) settle(request, reply);
  }

  #assignUnclaimed(answered: Request): void {
    for (const request of this.#awaited.values()) {
      const error = request === answered ? undefined : this.#unclaimed.shift();
      if (!error) break;
      this.#awaited.delete(request.id);
      request.reject(error);
    }
    for (const error of this.#unclaimed.splice(0)) this.#handlers.warning(error);
  }

  #ping(): void {
    this.send(this.#requests.single("ping", undefined, ignore, ignore));
  }

  #beat(timeout: number): void {
    this.#silentBeats++;
    if (this.#silentBeats === BEATS_BEFORE_PING && this.#isOpen) this.#ping();
    if (this.#silentBeats === BEATS_BEFORE_DEATH)
      this.abandon(new EcsdError("disconnected", `the daemon was silent for ${timeout} ms`));
  }

  #explainClose(url: string, code: number, reason: string): EcsdError {
    const isTakeover = code === DISMISSED && this.#lastWarning?.kind === "conflict";
    if (isTakeover) return this.#lastWarning as EcsdError;
    const what = this.#isOpen ? "the connection closed" : `cannot connect to ${url}`;
    const why = this.#unclaimed.at(-1) ?? (reason || `code ${code}`);
    return because("disconnected", what, why);
  }

  #finish(cause: EcsdError): void {
    if (this.#end) return;
    this.#end = cause;
    clearInterval(this.#heartbeat);
    const lost = [...this.#awaited.values()];
    this.#awaited.clear();
    for (const request of lost) request.reject(unanswered(request.mayWrite, cause));
    this.#handlers.ended(cause);
  }
}
