export type Query = Record<string, string | number | null | undefined>;

/** A path with the parameters that have a value. */
export function hrefWith(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    String(value ?? "") === "" ? [] : [[name, String(value)]],
  );
  return pairs.length === 0 ? path : `${path}?${new URLSearchParams(pairs)}`;
}
