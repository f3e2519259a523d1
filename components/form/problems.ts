import type { Issue } from "@/lib/core/errors";
import type { Entry, Problems } from "./values";

type Named = Pick<Entry, "name" | "label">;

/** The steps of a path such as `agents["ops.eu"].denyList[2]`. */
function stepsOf(path: string): string[] {
  const steps = path.match(/"(?:[^"\\]|\\.)*"|[^.[\]]+/g) ?? [];
  return steps.map((step) => (step.startsWith('"') ? (JSON.parse(step) as string) : step));
}

/** The field at a path, else the list field that holds it, else the first field of the row that it names. */
function fieldAt(path: string, fields: Named[]): Named | undefined {
  const isWithin = (inner: string, outer: string): boolean => `${inner}.`.startsWith(`${outer}.`);
  return fields.find(({ name }) => isWithin(path, name)) ?? fields.find(({ name }) => isWithin(name, path));
}

/** The API's "must be…" gets a subject, and each key that it names becomes that field's label. */
function inPlainWords(message: string, fields: Named[]): string {
  const labelled = message.replace(/(?<!["\w])[a-z][a-z\d]*[A-Z]\w*/g, (key) => {
    const field = fields.find(({ name }) => name.split(".").at(-1) === key);
    return field ? `“${field.label.replace(/ \(.*\)$/, "")}”` : key;
  });
  const sentence = labelled.replace(/^(must|is|needs|would|has|does|can|cannot|could|matches|repeats) /, "This $&");
  return sentence.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/[^.?]$/, "$&.");
}

/** Puts each of the server's issues beside its field. `placeOf` is for a form that is not shaped like its request. */
export function problemsFrom(issues: Issue[], fields: Named[], placeOf = (steps: string[]) => steps): Problems {
  const problems: Problems = {};
  for (const { path, message } of issues) {
    const name = fieldAt(placeOf(stepsOf(path)).join("."), fields)?.name ?? "";
    problems[name] ??= inPlainWords(message, fields);
  }
  return problems;
}
