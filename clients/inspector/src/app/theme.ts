/** Light or dark: as the system is, until the user chooses. */
import { effect, signal } from "@preact/signals";

const KEY = "ecsd-theme";
const SERIES_COLOURS = 8;

export const theme = signal("light");

export function toggleTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  localStorage.setItem(KEY, theme.value);
}

export function followTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const choose = (): void => {
    theme.value = localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light");
  };
  system.addEventListener("change", choose);
  choose();
  effect(() => {
    document.documentElement.dataset.theme = theme.value;
  });
}

/** The value of one of the style sheet's variables, for a canvas. */
export function styleOf(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** The name of the variable that colours the series with this number. */
export function seriesColour(index: number): string {
  return `series-${index % SERIES_COLOURS}`;
}
