/**
 * One authenticated link after another. A request is given to at most one link, so nothing is ever
 * sent twice. Whatever ends a link, what happens next is decided in one place, `#ended`.
 */
import { Backlog } from "./backlog.js";
import { because, EcsdError, type ErrorKind } from "./errors.js";
import { Link, type LinkHandlers } from "./link.js";
import type { Role } from "./methods.js";
import type { Settings } from "./options.js";
import { notSent, type Request, Requests } from "./request.js";
import { isRenewal, renewalDelay } from "./token.js";

export type State = "connecting" | "online" | "reconnecting" | "closed";
export type Send = (request: Request) => void;

export interface ConnectionHandlers extends Omit<LinkHandlers, "opened" | "ended"> {
  /** Brings a new link, which has been sent `auth`, to where the last one was. */
  restore(send: Send, token: string): Promise<void>;
  lost(cause: EcsdError): void;
  state(state: State, cause?: EcsdError): void;
}

/** Any other failure would only happen again, or must not be fought, like a seat's takeover. */
const PASSING: ReadonlySet<ErrorKind> = new Set(["disconnected", "offline", "limit", "storage"]);

/** A link must last this long to reset the back-off, or one that keeps failing would spin. */
const STABLE_AFTER = 5000;

export class Connection {
  readonly requests = new Requests();
  state: State = "connecting";
  /** That of the latest token that the daemon has accepted. */
  role: Role | undefined;
  readonly #settings: Settings;
  readonly #handlers: ConnectionHandlers;
  readonly #backlog: Backlog;
  #link: Link | undefined;
  /** For the next attempt while there is no link, and for the token's renewal while there is. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  #onlineSince = 0;
  #closing: EcsdError | undefined;

  constructor(settings: Settings, handlers: ConnectionHandlers) {
    this.#settings = settings;
    this.#handlers = handlers;
    this.#backlog = new Backlog(settings.offlineTimeout);
    this.#dial();
  }

  readonly send: Send = (request) => {
    if (this.#closing) request.reject(notSent(this.#closing));
    else if (this.state === "online") this.#link?.send(request);
    else this.#backlog.add(request);
  };

  /** Sends a message that gets no reply, unless the client is offline. */
  post(method: string, params: object | undefined): boolean {
    if (this.state !== "online") return false;
    this.#link?.post(JSON.stringify({ method, params }));
    return true;
  }

  /** Makes a call, and lets `take` see its result before anything that follows it is read. */
  ask<Result, Taken = Result>(
    method: string,
    params: object | undefined,
    take: (result: Result) => Taken | Promise<Taken>,
    send: Send = this.send,
  ): Promise<Taken> {
    return new Promise((resolve, reject) => {
      const answered = (result: unknown): void => resolve(take(result as Result));
      send(this.requests.single(method, params, answered, reject));
    });
  }

  refuseBacklog(why: string): void {
    this.#backlog.refuse(why);
  }

  close(): void {
    if (this.#closing) return;
    this.#closing = new EcsdError("offline", "the client was closed");
    if (this.#link) this.#link.close(this.#closing);
    else this.#ended(this.#closing);
  }

  #dial(): void {
    const { url, linkTimeout } = this.#settings;
    const link: Link = new Link(url, linkTimeout, this.requests, {
      ...this.#handlers,
      opened: () => this.#greet(link).catch((error: EcsdError) => link.abandon(error)),
      ended: (cause) => this.#ended(cause),
    });
    this.#link = link;
  }

  /** The token is fetched only now, so that its backend is left alone while the daemon is down. */
  async #greet(link: Link): Promise<void> {
    const token = await this.#fetchToken();
    if (link !== this.#link) return;
    const send: Send = (request) => link.send(request);
    await Promise.all([this.#authenticate(link, token), this.#handlers.restore(send, token)]);
    if (link !== this.#link) return;

    this.#planRenewal(link, token);
    this.#onlineSince = performance.now();
    for (const request of this.#backlog.take()) link.send(request);
    this.#enter("online");
  }

  async #fetchToken(): Promise<string> {
    const source = this.#settings.token;
    try {
      const token = typeof source === "string" ? source : await source();
      if (typeof token !== "string") throw new TypeError(`it gave ${typeof token}, not a string`);
      return token.trim();
    } catch (error) {
      throw because("disconnected", "the token function failed", error);
    }
  }

  #authenticate(link: Link, token: string): Promise<void> {
    return this.ask(
      "auth",
      { token },
      (result: { role: Role }) => {
        this.role = result.role;
      },
      (request) => link.send(request),
    );
  }

  #planRenewal(link: Link, token: string): void {
    const delay = typeof this.#settings.token === "function" ? renewalDelay(token) : undefined;
    if (delay !== undefined && link === this.#link)
      this.#timer = setTimeout(() => this.#renew(link, token), delay);
  }

  async #renew(link: Link, current: string): Promise<void> {
    try {
      const token = await this.#fetchToken();
      if (isRenewal(current, token)) await this.#authenticate(link, token);
      else
        link.close(
          new EcsdError("disconnected", "the new token has another role, room or subject"),
        );
      this.#planRenewal(link, token);
    } catch (error) {
      if (link === this.#link) this.#handlers.warning(error as EcsdError);
      this.#planRenewal(link, current);
    }
  }

  #ended(cause: EcsdError): void {
    clearTimeout(this.#timer);
    this.#link = undefined;
    this.#handlers.lost(cause);

    const { backoff } = this.#settings;
    if (this.#closing || !backoff || this.state === "connecting" || !PASSING.has(cause.kind)) {
      const wasAsked = this.#closing !== undefined;
      this.#closing = cause;
      this.#backlog.refuse(cause);
      this.#enter("closed", wasAsked ? undefined : cause);
      return;
    }
    if (this.state === "online" && performance.now() - this.#onlineSince > STABLE_AFTER)
      this.#failures = 0;
    const ceiling = Math.min(backoff.minDelay * 2 ** this.#failures++, backoff.maxDelay);
    this.#timer = setTimeout(() => this.#dial(), (ceiling * (1 + Math.random())) / 2);
    this.#enter("reconnecting", cause);
  }

  #enter(state: State, cause?: EcsdError): void {
    this.state = state;
    this.#handlers.state(state, cause);
  }
}
