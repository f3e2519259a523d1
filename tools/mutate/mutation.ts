export type Edit = [file: string, sound: string, broken: string];

export interface Mutation {
  name: string;
  /** Several, where a rule is enforced more than once and only the loss of all its guards shows. */
  edits: Edit[];
  /** The test files that must notice. */
  tests: string[];
}

/** Removes guards from one file. Without `broken`, the condition given is made false. */
export function guardsIn(
  file: string,
  tests: string[],
  rows: [name: string, sound: string, broken?: string][],
): Mutation[] {
  return rows.map(([name, sound, broken = "false"]) => ({ name, tests, edits: [[file, sound, broken]] }));
}

/** Applies an edit, whatever the formatter has done to its white space. Throws unless it fits exactly one place. */
export function edited(source: string, [file, sound, broken]: Edit) {
  const pattern = new RegExp(sound.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "g");
  const places = source.match(pattern)?.length ?? 0;
  if (places !== 1) throw new Error(`The catalogue is out of date: ${file} has ${places} places with: ${sound}`);
  return source.replace(pattern, () => broken);
}
