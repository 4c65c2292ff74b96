/** A client's mirrors and observers, which outlive the numbers that each link knows them by. */
import type { Connection, Send } from "./connection.js";
import type { EcsdError } from "./errors.js";
import { unanswered } from "./request.js";

export interface Opening {
  subscription: number;
  tick: number;
}

/** The side of a mirror or an observer that its client sees. */
export interface Feed {
  readonly method: "subscribe" | "observe";
  readonly params: object;
  /** Whether a push must follow the reply before it has its first rows. */
  readonly awaitsPush: boolean;
  opened(reply: Opening): void;
  pushed(push: unknown): void;
  ended(cause?: EcsdError): void;
}

/** A feed's place on the current link. */
interface Attachment {
  subscription: number;
  send: Send;
  filled?(): void;
  failed?(cause: EcsdError): void;
}

const ignore = (): void => {};

export class Subscriptions {
  readonly #all = new Map<Feed, Attachment | undefined>();
  readonly #byNumber = new Map<number, Feed>();

  constructor(private readonly connection: Connection) {}

  /** Resolves once the feed has its first rows. */
  async open(feed: Feed): Promise<void> {
    try {
      await this.connection.ask(feed.method, feed.params, (reply: Opening) =>
        this.#attach(feed, reply, this.connection.send),
      );
    } catch (error) {
      this.#all.delete(feed);
      throw error;
    }
  }

  /** Opens them all again on a new link. */
  async restore(send: Send): Promise<void> {
    await Promise.all([...this.#all.keys()].map((feed) => this.#reopen(feed, send)));
  }

  push(subscription: number, push: unknown): void {
    const feed = this.#byNumber.get(subscription);
    if (!feed) return;
    feed.pushed(push);
    this.#all.get(feed)?.filled?.();
  }

  close(feed: Feed): void {
    const attachment = this.#all.get(feed);
    if (attachment) this.#cancel(attachment.subscription, attachment.send);
    this.#end(feed);
  }

  /** For when the daemon has ended one. */
  abort(subscription: number, cause: EcsdError): void {
    const feed = this.#byNumber.get(subscription);
    if (feed) this.#end(feed, cause);
  }

  /** For when the link has gone. */
  detachAll(cause: EcsdError): void {
    this.#byNumber.clear();
    for (const [feed, attachment] of this.#all) {
      attachment?.failed?.(unanswered(false, cause));
      this.#all.set(feed, undefined);
    }
  }

  /** For when the daemon has ended them, by the client's leaving the room. */
  endAll(cause?: EcsdError): void {
    for (const feed of [...this.#all.keys()]) this.#end(feed, cause);
  }

  async #reopen(feed: Feed, send: Send): Promise<void> {
    const attach = (reply: Opening): Promise<void> | void =>
      this.#all.has(feed)
        ? this.#attach(feed, reply, send)
        : this.#cancel(reply.subscription, send);
    await this.connection.ask(feed.method, feed.params, attach, send).catch((error: EcsdError) => {
      const mayPass = error.code === undefined || error.kind === "storage";
      if (mayPass) throw error;
      this.#end(feed, error);
    });
  }

  #attach(feed: Feed, reply: Opening, send: Send): Promise<void> | void {
    const attachment: Attachment = { subscription: reply.subscription, send };
    const filling = feed.awaitsPush
      ? new Promise<void>((filled, failed) => Object.assign(attachment, { filled, failed }))
      : undefined;
    this.#all.set(feed, attachment);
    this.#byNumber.set(reply.subscription, feed);
    feed.opened(reply);
    return filling;
  }

  #cancel(subscription: number, send: Send): void {
    this.connection.ask("unsubscribe", { subscription }, ignore, send).catch(ignore);
  }

  #end(feed: Feed, cause?: EcsdError): void {
    const attachment = this.#all.get(feed);
    if (!this.#all.delete(feed)) return;
    if (attachment) this.#byNumber.delete(attachment.subscription);
    if (cause) attachment?.failed?.(cause);
    else attachment?.filled?.();
    feed.ended(cause);
  }
}
