/** Objects whose keys are users' names, which may be `constructor` or `__proto__`. */

export function own<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function put<T>(record: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") record[key] = value;
  else
    Object.defineProperty(record, key, {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
}

/** Gives `record` the contents of `source`. */
export function overwrite<T>(record: Record<string, T>, source: Record<string, T>): void {
  for (const key in record) if (!Object.hasOwn(source, key)) delete record[key];
  for (const key in source) put(record, key, source[key] as T);
}

export function isEmpty(record: object): boolean {
  for (const _ in record) return false;
  return true;
}

/** Compares JSON values. The order of an object's keys does not count. */
export function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return Object.is(a, b);
  const entries = Object.entries(a);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    entries.length === Object.keys(b).length &&
    entries.every(([key, value]) => isSame(value, own(b as Record<string, unknown>, key)))
  );
}
