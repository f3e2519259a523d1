import ts from "typescript";

/** What a command's `--help` offers. */
export interface Usage {
  /** True for each argument that must be given. */
  arguments: boolean[];
  /** Such as `--reason <>` for a flag that takes a value. */
  flags: string[];
  commands: string[];
}

/** All that a program can be written against. */
export interface Surface {
  openApi: { paths: Record<string, Record<string, Operation>>; components: { schemas: Record<string, Schema> } };
  tools: { name: string; inputSchema: Schema; outputSchema?: Schema }[];
  /** By the words typed after `tripwire`. */
  commands: Record<string, Usage>;
  settings: string[];
  examplePolicy: object;
  /** By the package's export path. Types are among the names. */
  exports: Record<string, string[]>;
  clientMethods: string[];
}

type Content = { content?: Record<string, { schema?: Schema }> };

export interface Operation {
  operationId: string;
  security: unknown[];
  parameters: { name: string; required: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

export interface Schema {
  $ref?: string;
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
  maxLength?: number;
  maximum?: number;
}

export function usageOf(help: string): Usage {
  const section = (title: string) => new RegExp(`^${title}:\\n((?: .*\\n)*)`, "m").exec(help)?.[1] ?? "";
  const terms = (title: string) => [...section(title).matchAll(/^ {2}(\S+(?: \S+)*)/gm)].map(([, term]) => term!);
  const named = help.split("\n")[0]!.match(/[<[](?!options\]|command\])/g) ?? [];
  return {
    arguments: named.map((bracket) => bracket === "<"),
    flags: terms("Options").flatMap((term) => {
      const value = term.includes("<") ? " <>" : "";
      return term.match(/(?<!\S)--?[\w-]+/g)!.map((flag) => flag + value);
    }),
    commands: terms("Commands").flatMap((term) => (term.startsWith("help") ? [] : term.split(" ")[0]!)),
  };
}

export function exportsOf(file: string): string[] {
  const program = ts.createProgram([file], { noResolve: true, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!);
  return exported.map(({ name }) => name).sort();
}

/** Each leaf of a reply, as `path: type`. */
export function fieldsOf(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => fieldsOf(item, `${path}[]`)))];
  if (value === null) return [];
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([name, field]) => fieldsOf(field, `${path}.${name}`));
}
