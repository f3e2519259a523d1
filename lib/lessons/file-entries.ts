import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Entries, WRONG_SHAPE } from "./file";

const SYNTAX_ADVICE: Record<string, string> = {
  InvalidEscapeCharacter: String.raw`a backslash must be doubled in JSON; write \\s for \s`,
  InvalidSymbol: 'this is not JSON; put keys and text in straight double quotes (")',
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the end of the list; move it inside",
};

function repeatedKeys(node: Node | undefined): Node[] {
  if (node?.type !== "object") return [];
  const keys = (node.children ?? []).flatMap((property) => property.children?.slice(0, 1) ?? []);
  const lastPlace = new Map(keys.map((key) => [key.value, key]));
  return keys.filter((key) => lastPlace.get(key.value) !== key);
}

/** Takes comments and trailing commas, and keeps every entry that a syntax error did not touch. */
export function readEntriesClosely(text: string): Entries {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const named = root?.children?.findLast(({ children }) => children?.[0]?.value === "tripwires")?.children?.[1];
  const list = root?.type === "object" ? named : root;
  const nodes = list?.type === "array" ? (list.children ?? []) : [];
  const damaged = ({ offset, length }: Node): boolean =>
    text[offset + length - 1] !== "}" ||
    errors.some((error) => error.offset > offset && error.offset < offset + length);

  const at = (offset: number): string => `line ${text.slice(0, offset).split("\n").length}`;
  const problems = [
    ...errors.slice(0, 3).map(({ error, offset }) => {
      return `${at(offset)}: ${SYNTAX_ADVICE[printParseErrorCode(error)] ?? "this is not JSON; check its quotes and commas"}`;
    }),
    ...[root, ...nodes]
      .flatMap(repeatedKeys)
      .slice(0, 20)
      .map(({ offset, value }) => `${at(offset)}: "${value}" is given twice and only the last counts; keep one`),
  ];
  if (!root && errors.length === 0) problems.push("it is empty; write [] for no lessons");
  if (root && list?.type !== "array" && errors.length === 0) problems.push(WRONG_SHAPE);
  const entries = nodes.map((node) => (errors.length > 0 && damaged(node) ? undefined : getNodeValue(node)));
  return { entries, problems };
}
