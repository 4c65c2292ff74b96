/** What a client has that a new link must be given back: its room and its subscriptions. */
import { readHeader } from "./binary/decoder.js";
import { Reader } from "./binary/reader.js";
import { Connection, type Send, type State } from "./connection.js";
import type { EcsdError } from "./errors.js";
import { Inputs } from "./inputs.js";
import type { Joined } from "./methods.js";
import type { Settings } from "./options.js";
import { type Opening, Subscriptions } from "./subscriptions.js";
import { roomOf } from "./token.js";

export interface Membership extends Joined {
  room: string;
}

export interface Message {
  name: string;
  data?: unknown;
  tick: number;
}

export interface SessionEvents {
  /** Each failed attempt is another "reconnecting". "closed" has no cause after `close()`. */
  state: [state: State, cause?: EcsdError];
  /** Also after each reconnection, before the mirrors catch up. */
  join: [membership: Membership];
  /** The room has gone back to a snapshot. The mirrors catch up next. */
  restored: [membership: Membership];
  /** The client is in no room any more. There is no cause if it asked to leave or to move. */
  leave: [cause?: EcsdError];
  message: [message: Message];
  /** An error that answers no call: of an input, of a system, or of renewing the token. */
  warning: [error: EcsdError];
}

type Emit = <E extends keyof SessionEvents>(event: E, ...args: SessionEvents[E]) => void;
type JoinParams = { room: string; create?: boolean };

export class Session {
  readonly connection: Connection;
  readonly subscriptions: Subscriptions;
  readonly inputs: Inputs;
  membership: Membership | undefined;
  /** The room to join on a new link. */
  #wanted: JoinParams | "the token's" | undefined;
  readonly #emit: Emit;

  constructor(settings: Settings, emit: Emit) {
    const { room, create } = settings;
    this.#wanted = room === undefined ? "the token's" : { room, create };
    this.#emit = emit;
    this.connection = new Connection(settings, {
      restore: (send, token) => this.#restore(send, this.#roomFor(token, create)),
      notification: (method, params) => this.#notified(method, params),
      binary: (message) => this.#pushBinary(new Reader(message)),
      warning: (error) => this.#warned(error),
      lost: (cause) => this.#lost(cause),
      state: (state, cause) => this.#entered(state, cause),
    });
    this.subscriptions = new Subscriptions(this.connection);
    this.inputs = new Inputs(this.connection);
  }

  join(params: JoinParams): Promise<Membership> {
    return new Promise((resolve, reject) => {
      const joined = (result: unknown): void => {
        this.#forgetRoom();
        this.#wanted = params;
        resolve(this.#joined(params.room, result as Joined));
      };
      const failed = (error: EcsdError): void => {
        if (error.code !== undefined) this.#forgetRoom(error);
        reject(error);
      };
      this.connection.send(this.connection.requests.single("join", params, joined, failed));
    });
  }

  async leave(): Promise<void> {
    try {
      await this.connection.ask("leave", undefined, () => this.#forgetRoom());
    } catch (error) {
      if ((error as EcsdError).kind === "outcome_unknown") this.#forgetRoom();
      throw error;
    }
  }

  #roomFor(token: string, create: boolean | undefined): JoinParams | undefined {
    if (this.#wanted !== "the token's") return this.#wanted;
    const room = roomOf(token);
    return room === undefined ? undefined : { room, create };
  }

  async #restore(send: Send, params: JoinParams | undefined): Promise<void> {
    if (!params) return;
    try {
      const joined = (result: Joined): void => {
        if (params.room !== (this.membership ?? params).room)
          this.connection.refuseBacklog("the client is now in another room");
        this.#joined(params.room, result);
      };
      await this.connection.ask("join", params, joined, send);
    } catch (error) {
      const wasDeleted = this.membership && (error as EcsdError).kind === "not_found";
      if (!wasDeleted) throw error;
      this.#forgetRoom(error as EcsdError);
    }
    await this.subscriptions.restore(send);
  }

  #joined(room: string, result: Joined): Membership {
    const membership = { ...result, room };
    this.membership = membership;
    this.#emit("join", membership);
    return membership;
  }

  #restored(notice: Joined): void {
    if (!this.membership) return;
    this.membership = { ...notice, room: this.membership.room };
    this.#emit("restored", this.membership);
  }

  #forgetRoom(cause?: EcsdError): void {
    const wasInRoom = this.membership !== undefined;
    this.#wanted = undefined;
    this.membership = undefined;
    this.inputs.abandon();
    this.subscriptions.endAll(cause);
    if (wasInRoom) this.#emit("leave", cause);
  }

  #notified(method: string, params: unknown): void {
    if (method === "message") this.#emit("message", params as Message);
    else if (method === "restored") this.#restored(params as Joined);
    else if (method === "delta" || method === "events")
      this.subscriptions.push((params as Opening).subscription, params);
  }

  #pushBinary(reader: Reader): void {
    const header = readHeader(reader);
    this.subscriptions.push(header.subscription, { ...header, reader });
  }

  #warned(error: EcsdError): void {
    if (error.subscription !== undefined) this.subscriptions.abort(error.subscription, error);
    if (error.deleted_room !== undefined) this.#forgetRoom(error);
    this.#emit("warning", error);
  }

  #lost(cause: EcsdError): void {
    this.inputs.abandon();
    this.subscriptions.detachAll(cause);
  }

  #entered(state: State, cause?: EcsdError): void {
    if (state === "closed") this.#forgetRoom(cause);
    this.#emit("state", state, cause);
  }
}
