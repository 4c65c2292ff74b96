/** The page: joins a room, sends an input for each of its frames, and draws. */
import { Player } from "../player.js";
import { TICK_RATE } from "../rules.js";
import { Controls } from "./controls.js";
import { element, showBanner, showHud } from "./hud.js";
import { Scene } from "./scene.js";

const FRAME = 1000 / TICK_RATE;
/** The milliseconds that are made up for after a stall. The room would ignore much more. */
const LONGEST_STALL = 200;

/** It outlasts a reload, and each tab has its own, so two tabs are two players. */
function secretOfThisTab(): string {
  const fresh = [...crypto.getRandomValues(new Uint8Array(20))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");
  const secret = sessionStorage.getItem("secret") ?? fresh;
  sessionStorage.setItem("secret", secret);
  return secret;
}

function play(player: Player): void {
  const view = element<HTMLCanvasElement>("#view");
  const controls = new Controls(view, () => player.client.input("repair"));
  const scene = new Scene(player, view, element("#radar"));
  showHud(player);

  let last = performance.now();
  let owed = 0;
  requestAnimationFrame(function animate(now) {
    const elapsed = Math.min(Math.max(now - last, 0), LONGEST_STALL);
    last = now;
    const steering = controls.steering;
    for (owed += elapsed; owed >= FRAME; owed -= FRAME) {
      player.steer(steering);
      if (controls.takeShot()) player.client.input("fire");
    }
    scene.draw(now, elapsed / 1000, steering.angle);
    requestAnimationFrame(animate);
  });
}

function join(): void {
  Player.join(location.origin, secretOfThisTab()).then(play, () => {
    showBanner("Connecting", "The game is not answering. Trying again…");
    setTimeout(join, 1000);
  });
}

join();
