/** A client's options, checked and with their defaults. */
import type { Encoding } from "./methods.js";
import type { TokenSource } from "./token.js";

/** Times are in milliseconds. */
export interface ClientOptions {
  /** The daemon, such as `ws://localhost:7420`. `http:` and `https:` mean the same. */
  url: string | URL;
  token: TokenSource;
  /** The room to join. The default is the URL's `/rooms/NAME`, else the token's room, if any. */
  room?: string;
  /** Whether to create that room if there is none. */
  create?: boolean;
  /** The default for subscriptions, which is binary. */
  encoding?: Encoding;
  /** The wait before each attempt doubles from `minDelay` (200) to `maxDelay` (5,000). */
  reconnect?: false | { minDelay?: number; maxDelay?: number };
  /** How long a daemon may be silent, even when pinged, before the link counts as dead (15,000). */
  linkTimeout?: number;
  /** How long calls wait for a connection (10,000). */
  offlineTimeout?: number;
}

export interface Settings {
  url: string;
  token: TokenSource;
  room: string | undefined;
  create: boolean | undefined;
  encoding: Encoding;
  backoff: { minDelay: number; maxDelay: number } | undefined;
  linkTimeout: number;
  offlineTimeout: number;
}

/** Splits an address into the daemon's root, under this scheme, and the room that it names. */
export function locate(
  address: string | URL,
  scheme: "ws" | "http",
): { url: string; room?: string } {
  const parts = /^(?:ws|http)(s?:\/\/[^?#]+?)(?:\/rooms\/([^/?#]+))?\/?$/i.exec(String(address));
  if (!parts) throw new TypeError(`url must be like ws://localhost:7420, not "${address}"`);
  const [, root, room] = parts;
  return { url: new URL(`${scheme}${root}/`).href, room: room && decodeURIComponent(room) };
}

/** Timers take anything past 31 bits to mean "at once". */
export function duration(name: string, value: number, least = 1): number {
  if (value >= least && value < 2 ** 31) return value;
  throw new RangeError(`${name} must be from ${least} to 2^31 - 1 milliseconds, not ${value}`);
}

export function settingsFrom(options: ClientOptions): Settings {
  const { url, room } = locate(options.url, "ws");
  const { token, reconnect = {} } = options;
  if (!token) throw new TypeError("token must be a token, or a function that gives one");
  return {
    url,
    token,
    room: options.room ?? room,
    create: options.create,
    encoding: options.encoding ?? "binary",
    backoff: reconnect
      ? {
          minDelay: duration("minDelay", reconnect.minDelay ?? 200),
          maxDelay: duration("maxDelay", reconnect.maxDelay ?? 5000),
        }
      : undefined,
    linkTimeout: duration("linkTimeout", options.linkTimeout ?? 15_000),
    offlineTimeout: duration("offlineTimeout", options.offlineTimeout ?? 10_000, 0),
  };
}
