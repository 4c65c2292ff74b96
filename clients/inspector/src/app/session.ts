/** Signing in. The token is kept for this tab alone, and goes only to the daemon that served it. */
import { signal } from "@preact/signals";
import { Client, type EcsdError, httpClient, type Role } from "ecsd-client";

const KEY = "ecsd-token";
/** A fork of a large room is a long silence, which is not a dead link. */
const ROOM_LINK_TIMEOUT = 120_000;

export interface Session {
  role: Role;
  /** For what concerns no one room. */
  lobby: Client;
  /** Starts a connection of its own to a room. */
  open(room: string): Client;
}

export const session = signal<Session | "pending" | undefined>(undefined);
/** Why the last session ended, or did not begin. */
export const refusal = signal<string | undefined>(undefined);
export const isOnline = signal(true);

/** Ends the latest attempt to sign in, or the session that it began. */
let attempt = new AbortController();

export function signOut(reason?: string): void {
  attempt.abort();
  sessionStorage.removeItem(KEY);
  refusal.value = reason;
  session.value = undefined;
}

/** It asks over HTTP, since connecting would take the player's seat away from the player. */
function isPlayers(url: string, token: string): Promise<boolean> {
  return httpClient({ url, token })
    .request("room.list")
    .then(
      () => false,
      (error: EcsdError) => error.kind === "forbidden",
    );
}

export async function signIn(token: string): Promise<void> {
  signOut();
  attempt = new AbortController();
  session.value = "pending";
  const { signal: ended } = attempt;
  const home = new URL(".", location.href).href;
  const isRefused = await isPlayers(home, token);
  if (ended.aborted) return;
  if (isRefused) return signOut("A player's token cannot inspect. Use a reader's, at least.");

  const url = home.replace(/^http/, "ws");
  const lobby = new Client({ url, token });
  const open = (room: string) => new Client({ url, token, room, linkTimeout: ROOM_LINK_TIMEOUT });
  ended.addEventListener("abort", () => lobby.close());
  lobby.on("state", (state, cause) => {
    if (ended.aborted) return;
    isOnline.value = state === "online";
    if (state === "closed") signOut(cause?.message);
    if (state !== "online" || session.value !== "pending" || !lobby.role) return;
    sessionStorage.setItem(KEY, token);
    session.value = { role: lobby.role, lobby, open };
  });
}

/** After a reload. */
export function signInAgain(): void {
  const token = sessionStorage.getItem(KEY);
  if (token) signIn(token);
}
