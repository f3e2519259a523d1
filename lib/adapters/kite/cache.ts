import type { Clock } from "@/lib/core/time";

const MAX_ENTRIES = 1000;

export type Cache<Value> = (key: string, load: () => Promise<Value>) => Promise<Value>;

/** Remembers each answer for as long as `keepMs` says. Callers that ask at the same time share one load. */
export function createCache<Value>(clock: Clock, keepMs: (value: Value) => number): Cache<Value> {
  const entries = new Map<string, { value: Promise<Value>; expiresAt: number }>();

  return (key, load) => {
    const known = entries.get(key);
    if (known && clock.now() < known.expiresAt) return known.value;

    const entry = { value: load(), expiresAt: Infinity };
    entry.value.then(
      (value) => (entry.expiresAt = clock.now() + keepMs(value)),
      () => (entry.expiresAt = 0),
    );
    entries.delete(key);
    entries.set(key, entry);
    const [oldest] = entries.keys();
    if (entries.size > MAX_ENTRIES && oldest !== undefined) entries.delete(oldest);
    return entry.value;
  };
}
