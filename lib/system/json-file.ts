import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { z } from "zod";
import { type Issue, messageOf, TripwireError } from "@/lib/core/errors";
import { issuesOf, plainWording } from "@/lib/core/validation";
import { readTextFile } from "./text-file";

const MAX_DEPTH = 32;

const SYNTAX_ADVICE: Record<string, string> = {
  InvalidSymbol: 'this is not JSON; put keys and text in straight double quotes ("), and write numbers plainly',
  InvalidNumberFormat: "this is not a number; write it like 12.5",
  PropertyNameExpected: "a key in double quotes is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing after the key",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the end of the JSON; remove it",
  UnexpectedEndOfComment: "a comment is never closed; end it with */",
  UnexpectedEndOfString: 'text is never closed; end it with "',
};

interface Fault extends Issue {
  offset: number;
}

function repeatedKeys(node: Node, path: string): Fault[] {
  const seen = new Set<string>();
  return (node.children ?? []).flatMap((child, index) => {
    if (node.type === "array") return repeatedKeys(child, `${path}[${index}]`);
    const [key, value] = child.children ?? [];
    if (!key || !value) return [];
    const name = String(key.value);
    const here = path ? `${path}.${name}` : name;
    if (seen.has(name)) return [{ path: here, offset: key.offset, message: "is given twice; keep one" }];
    seen.add(name);
    return repeatedKeys(value, here);
  });
}

function depthOf(node: Node): number {
  const deepest = (node.children ?? []).reduce((most, child) => Math.max(most, depthOf(child)), 0);
  return deepest + (node.type === "object" || node.type === "array" ? 1 : 0);
}

/** A missing key has no place of its own, so it is reported at the nearest parent that exists. */
function offsetOf(root: Node, path: PropertyKey[]): number {
  const steps = path.filter((step) => typeof step !== "symbol");
  for (let length = steps.length; length > 0; length--) {
    const node = findNodeAtLocation(root, steps.slice(0, length));
    if (node) return node.offset;
  }
  return root.offset;
}

function schemaFaults(root: Node, error: z.ZodError): Fault[] {
  return issuesOf(error).map((issue, index) => {
    const raw = error.issues[index];
    const unknownKey = raw?.code === "unrecognized_keys" ? raw.keys.slice(0, 1) : [];
    return { ...issue, offset: offsetOf(root, [...(raw?.path ?? []), ...unknownKey]) };
  });
}

function readTree(text: string): Node | Fault {
  const errors: ParseError[] = [];
  const tooDeep = { path: "", offset: 0, message: `it is nested more than ${MAX_DEPTH} levels deep` };
  try {
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [error] = errors;
    if (error) {
      const message = SYNTAX_ADVICE[printParseErrorCode(error.error)] ?? "this text has a bad character or escape";
      return { path: "", offset: error.offset, message };
    }
    if (!root) return { path: "", offset: 0, message: "it is empty" };
    return depthOf(root) > MAX_DEPTH ? tooDeep : root;
  } catch (error) {
    if (error instanceof RangeError) return tooDeep;
    throw error;
  }
}

/** JSON as people write it, with comments and trailing commas. A repeated key is refused: one would silently win. */
export function parseJsonText<Schema extends z.ZodType>(text: string, schema: Schema, name: string): z.output<Schema> {
  const refuse = (faults: Fault[]): TripwireError => {
    const lines = faults.map(({ path, offset, message }) => {
      const line = text.slice(0, offset).split("\n").length;
      return `${name}, line ${line}: ${path ? `${path}: ` : ""}${message}`;
    });
    const issues = faults.map(({ path, message }) => ({ path, message }));
    return new TripwireError("invalid_request", lines.join("\n"), { issues });
  };

  const root = readTree(text);
  if ("message" in root) throw refuse([root]);
  const repeats = repeatedKeys(root, "");
  if (repeats.length > 0) throw refuse(repeats.slice(0, 20));
  const parsed = schema.safeParse(getNodeValue(root), { error: plainWording });
  if (!parsed.success) throw refuse(schemaFaults(root, parsed.error));
  return parsed.data;
}

const READ_ADVICE: Record<string, string> = {
  ENOENT: "there is no such file; check the path",
  EISDIR: "it is a folder; name the file",
  EACCES: "permission is denied; let this user read it",
};

/** Reads a JSON file in any encoding an editor saves. A refusal names the file, the line, the key and the fix. */
export function readJsonFile<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  maxBytes: number,
): z.output<Schema> {
  let text: string;
  try {
    text = readTextFile(path, maxBytes);
  } catch (cause) {
    const reason = READ_ADVICE[(cause as NodeJS.ErrnoException).code ?? ""] ?? messageOf(cause);
    throw new TripwireError("invalid_request", `Cannot read ${path}: ${reason}.`, { cause });
  }
  return parseJsonText(text, schema, path);
}
