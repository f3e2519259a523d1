export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

/** A page's parameters: the first of each name, and none that is blank. */
export async function readQuery(searchParams: SearchParams): Promise<Record<string, string | undefined>> {
  const entries = Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0]?.trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}
