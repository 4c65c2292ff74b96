/** What a client can read from its own token. Only the daemon can tell whether it is genuine. */

/** A function is asked before each connection, and again before its token expires. */
export type TokenSource = string | (() => string | Promise<string>);

interface Claims {
  role?: string;
  room?: string;
  sub?: string;
  exp?: number;
}

const SHORTEST_WAIT = 250;
const WAIT_WITH_A_WRONG_CLOCK = 30_000;
const LONGEST_TIMER = 2 ** 31 - 1;

/** The admin token is not a JWT, and has none. */
function claimsOf(token: string): Claims {
  try {
    const base64 = (token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    return JSON.parse(new TextDecoder().decode(bytes)) ?? {};
  } catch {
    return {};
  }
}

/** The token's room, if it is for just one. */
export function roomOf(token: string): string | undefined {
  const { room } = claimsOf(token);
  return room === "*" ? undefined : room;
}

/** Whether one token can follow another on a connection, which then keeps its room. */
export function isRenewal(current: string, next: string): boolean {
  const [a, b] = [claimsOf(current), claimsOf(next)];
  return a.role === b.role && a.room === b.room && a.sub === b.sub;
}

/**
 * The milliseconds until a token that the daemon has accepted should be renewed, if ever. It is
 * half of what remains, which leaves time to try again.
 */
export function renewalDelay(token: string): number | undefined {
  const { exp } = claimsOf(token);
  if (typeof exp !== "number") return undefined;
  const remaining = exp * 1000 - Date.now();
  if (remaining <= 0) return WAIT_WITH_A_WRONG_CLOCK;
  return Math.min(Math.max(remaining / 2, SHORTEST_WAIT), LONGEST_TIMER);
}
