/** Numbers and values, as people read them. */

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const ROUGH = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const LONGEST_BRIEF = 120;

export const count = (value: number): string => WHOLE.format(value);
const rough = (value: number): string => ROUGH.format(value);

export function plural(total: number, one: string, many = `${one}s`): string {
  return `${count(total)} ${total === 1 ? one : many}`;
}

export function duration(ms: number | null | undefined): string {
  if (ms === null || ms === undefined) return "–";
  if (ms >= 1000) return `${rough(ms / 1000)} s`;
  return ms >= 1 || ms === 0 ? `${rough(ms)} ms` : `${rough(ms * 1000)} µs`;
}

export function bytes(size: number): string {
  const units = ["B", "KB", "MB", "GB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(size, 1)) / 10), units.length - 1);
  return `${rough(size / 1024 ** power)} ${units[power]}`;
}

export function moment(secondsSince1970: number): string {
  const options = { dateStyle: "medium", timeStyle: "medium" } as const;
  return new Date(secondsSince1970 * 1000).toLocaleString(undefined, options);
}

/** A field's value for a list, where the editor would show all of it. */
export function brief(value: unknown): string {
  if (typeof value === "number" && !Number.isInteger(value))
    return `${Number(value.toPrecision(5))}`;
  const text = JSON.stringify(value) ?? "";
  return text.length > LONGEST_BRIEF ? `${text.slice(0, LONGEST_BRIEF)}…` : text;
}
