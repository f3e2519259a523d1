export type Query = Record<string, string | undefined>;

/** What Next gives a page. `Param` names the bracketed parts of its path. */
export interface PageProps<Param extends string = never> {
  params: Promise<Record<Param, string>>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** A page's parameters: the first of each name, and none that is blank. */
export async function readQuery(searchParams: PageProps["searchParams"]): Promise<Query> {
  const entries = Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0]?.trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** A path with the parameters that have a value. */
export function hrefWith(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return pairs.length === 0 ? path : `${path}?${new URLSearchParams(pairs)}`;
}
