export type Query = Record<string, string | undefined>;

/** A path with the parameters that have a value. */
export function hrefWith(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return pairs.length === 0 ? path : `${path}?${new URLSearchParams(pairs)}`;
}
