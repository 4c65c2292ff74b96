/** The frame around every page. */
import { useEffect } from "preact/hooks";
import { useVitals } from "../data/vitals.js";
import { IconButton } from "../ui/icon.js";
import { Toasts } from "../ui/toasts.js";
import { Rooms } from "../views/rooms.js";
import { RoomPage } from "./room-page.js";
import { route } from "./route.js";
import { isOnline, type Session, session, signOut } from "./session.js";
import { SignIn } from "./sign-in.js";
import { theme, toggleTheme } from "./theme.js";

function Workspace({ access }: { access: Session }) {
  const { room } = route.value;
  const vitals = useVitals(access.lobby);
  useEffect(() => {
    document.title = `${room ?? "Rooms"} · ecsd`;
  }, [room]);
  return (
    <div class={isOnline.value ? "workspace" : "workspace offline"}>
      <header class="top">
        <a class="brand" href="#view=rooms">
          <img src="icon.svg" alt="" width="22" height="22" />
          ecsd
        </a>
        <nav class="crumbs" aria-label="Place">
          <a href="#view=rooms">Rooms</a>
          {room !== undefined && <h1 class="clip">{room}</h1>}
        </nav>
        <span role="status" class={isOnline.value ? "status good" : "status bad"}>
          {isOnline.value ? location.host : "Reconnecting…"}
        </span>
        <span class="chip">{access.role === "reader" ? "read-only" : access.role}</span>
        <IconButton
          icon={theme.value === "dark" ? "sun" : "moon"}
          label="Switch theme"
          onClick={toggleTheme}
        />
        <IconButton icon="exit" label="Sign out" onClick={() => signOut()} />
      </header>
      {room === undefined ? (
        <Rooms vitals={vitals} />
      ) : (
        <RoomPage key={room} name={room} access={access} samples={vitals.samples.get(room) ?? []} />
      )}
      <Toasts />
    </div>
  );
}

export function App() {
  if (session.value === "pending") return null;
  return session.value ? <Workspace access={session.value} /> : <SignIn />;
}
