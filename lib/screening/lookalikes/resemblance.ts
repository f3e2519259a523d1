export type LookalikeKind = "substitution" | "typo" | "suffix" | "added_words" | "prefix" | "name" | "wallet";

export interface Resemblance {
  resembles: string;
  kind: LookalikeKind;
  detail: string;
}

export function addTo<Value>(index: Map<string, Value[]>, key: string, value: Value): void {
  const values = index.get(key);
  if (values) values.push(value);
  else index.set(key, [value]);
}
