/** Passing news of what the user did. */
import { signal } from "@preact/signals";

const SHOWN_MS = 6000;
const MOST_SHOWN = 4;

const shown = signal<{ text: string; tone: string }[]>([]);

export function toast(text: string, tone: "good" | "bad" = "good"): void {
  const item = { text, tone };
  shown.value = [...shown.value.filter((other) => other.text !== text), item].slice(-MOST_SHOWN);
  setTimeout(() => {
    shown.value = shown.value.filter((other) => other !== item);
  }, SHOWN_MS);
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {shown.value.map(({ text, tone }) => (
        <p key={text} class={`toast ${tone}`}>
          {text}
        </p>
      ))}
    </div>
  );
}
