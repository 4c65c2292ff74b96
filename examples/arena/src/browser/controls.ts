/** The keyboard and the mouse. Keys go by their place, so WASD is the same on any layout. */
import type { Steering } from "../rules.js";

export class Controls {
  readonly #held = new Set<string>();
  #angle = 0;
  /** A click that is over before the next frame still fires. */
  #wasTriggered = false;

  constructor(view: HTMLElement, repair: () => void) {
    addEventListener("keydown", (event) => {
      if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
      if (event.code === "KeyE" && !event.repeat) repair();
      this.#press(event.code);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    view.addEventListener("pointerdown", (event) => event.button === 0 && this.#press("Pointer"));
    view.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("pointerup", () => this.#held.delete("Pointer"));
    addEventListener("pointermove", ({ clientX, clientY }) => {
      this.#angle = Math.atan2(clientY - innerHeight / 2, clientX - innerWidth / 2);
    });
    addEventListener("blur", () => this.#held.clear());
  }

  get steering(): Steering {
    return {
      x: Number(this.#isHeld("KeyD", "ArrowRight")) - Number(this.#isHeld("KeyA", "ArrowLeft")),
      y: Number(this.#isHeld("KeyS", "ArrowDown")) - Number(this.#isHeld("KeyW", "ArrowUp")),
      angle: this.#angle,
    };
  }

  takeShot(): boolean {
    const isFiring = this.#wasTriggered || this.#isHeld("Pointer", "Space");
    this.#wasTriggered = false;
    return isFiring;
  }

  #press(code: string): void {
    this.#held.add(code);
    this.#wasTriggered ||= code === "Pointer" || code === "Space";
  }

  #isHeld(...codes: string[]): boolean {
    return codes.some((code) => this.#held.has(code));
  }
}
