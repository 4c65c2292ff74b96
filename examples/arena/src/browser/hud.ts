/** The panels around the view. What players have typed only ever goes into text nodes. */
import type { EcsdError } from "ecsd-client";
import type { News, Player } from "../player.js";
import { GOAL, HOLD_SIZE } from "../rules.js";

const NEWS_LINES = 5;

export function element<E extends HTMLElement>(selector: string): E {
  const found = document.querySelector<E>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** With no title, it hides the banner. */
export function showBanner(title = "", detail = "", team = ""): void {
  const banner = element("#banner");
  if (banner.textContent === title + detail) return;
  banner.hidden = !title;
  banner.className = team;
  banner.replaceChildren(make("h1", "", title), make("p", "", detail));
}

function showStatus(player: Player, cause?: EcsdError): void {
  const { state } = player.client;
  const winner = [...player.scoreboard.rows.values()].find((team) => team.components.Winner)?.name;
  document.body.dataset.state = state;
  if (state === "reconnecting") showBanner("Reconnecting", "Your seat is being kept.");
  else if (state === "closed" || player.client.seat === undefined)
    showBanner("Disconnected", `Reload to play here (${cause?.message ?? "the game is over"}).`);
  else if (winner) showBanner(`${winner} wins`, "The next round is about to start.", winner);
  else if (!player.canFly) showBanner("Wrecked", "A new ship is on its way.");
  else showBanner();
}

function showScores(player: Player): void {
  const teams = [...player.scoreboard.rows.values()];
  for (const { name, components } of teams) {
    const { points } = components.Team;
    element(`.side.${name} b`).textContent = String(points);
    element(`.side.${name}`).style.setProperty("--progress", `${(100 * points) / GOAL}%`);
  }

  const pilots = teams.flatMap((team) =>
    (team.relations?.Crew ?? []).map(({ target, match }) => {
      const { Pilot, Score = { points: 0, wrecks: 0 }, Away } = match?.components ?? {};
      return { ...Score, name: Pilot?.name ?? "", team: team.name ?? "", Away, seat: target };
    }),
  );
  const rows = pilots
    .sort((a, b) => b.points - a.points || b.wrecks - a.wrecks)
    .map(({ name, team, wrecks, points, Away, seat }) => {
      const cells = [name, wrecks, points].map((value) => make("td", "", String(value)));
      const row = make("tr", team, ...cells);
      row.classList.toggle("me", seat === player.client.seat);
      row.classList.toggle("away", Away !== undefined);
      return row;
    });
  element("#pilots tbody").replaceChildren(...rows);

  const me = pilots.find(({ seat }) => seat === player.client.seat);
  const field = element<HTMLInputElement>("#name");
  element("#identity").className = `panel ${me?.team ?? ""}`;
  if (document.activeElement !== field) field.value = me?.name ?? "";
}

function hintFor({ hold, treasures }: Player): string {
  if (hold.length >= HOLD_SIZE) return "Your hold is full. Follow the arrow home.";
  if (treasures > 0) return "Bring your cargo home to score.";
  return "Fly out and collect gems. A star is worth five.";
}

function showCargo(player: Player): void {
  const { hold } = player;
  const slots = Array.from({ length: HOLD_SIZE }, (_, slot) => make("li", hold[slot] ?? ""));
  element("#cargo").replaceChildren(...slots);
  element("#hint").textContent = hintFor(player);
}

function showNews({ who, team, deed }: News): void {
  const list = element("#news");
  list.append(make("li", team, make("b", "", who), ` ${deed}`));
  if (list.children.length > NEWS_LINES) list.firstElementChild?.remove();
}

function allowRenaming(player: Player): void {
  const field = element<HTMLInputElement>("#name");
  field.addEventListener("keydown", (event) => event.key === "Enter" && field.blur());
  field.addEventListener("change", () =>
    player.client.call("rename", { name: field.value.trim() }).catch(() => showScores(player)),
  );
}

export function showHud(player: Player): void {
  element("#goal").textContent = `First to ${GOAL}`;
  allowRenaming(player);
  player.client.onMessage("news", showNews);
  player.client.on("state", (_state, cause) => showStatus(player, cause));
  player.client.on("leave", (cause) => showStatus(player, cause));
  player.nearby.on("update", () => showStatus(player));
  player.cargo.on("update", () => showCargo(player));
  player.scoreboard.on("update", () => {
    showScores(player);
    showStatus(player);
  });
  showStatus(player);
  showScores(player);
  showCargo(player);
}
