export interface Place<Row> {
  row: Row;
  /** It has left the list, and only keeps its room. */
  gone: boolean;
}

/** The rows as they now are, each where it was shown. One that has left keeps its place, and new ones go last. */
export function keepPlaces<Row extends { key: string }>(shown: Row[], current: Row[]): Place<Row>[] {
  const byKey = new Map(current.map((row) => [row.key, row]));
  const kept = shown.map((row) => ({ row: byKey.get(row.key) ?? row, gone: !byKey.delete(row.key) }));
  return [...kept, ...[...byKey.values()].map((row) => ({ row, gone: false }))];
}

/** Whether going from one order to the other puts a different row where one was. */
export function displaces(from: { key: string }[], to: { key: string }[]): boolean {
  return to.some(({ key }, place) => place < from.length && from[place]?.key !== key);
}
