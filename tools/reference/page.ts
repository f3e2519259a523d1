import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { programFor } from "@/lib/cli/main";
import { ROUTES } from "@/lib/http/router";
import { CODES, type Effect, freesRequestKey, meaningOf } from "@/lib/ladder/codes";

export const PAGE = "docs/reference.md";

const EFFECTS: Record<Effect, string> = { block: "Blocks", owner: "Person", serious: "Panel", flag: "Check" };

const code = (text: string) => text && `\`${text}\``;
const firstSentence = (text: string) => text.replace(/\.(?: .*)?$/, "");

function table(heading: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [heading, heading.map(() => "---"), ...rows].map(line).join("\n");
}

/** `.env.example` gives each one's meaning on the line above it, and a test holds that file to the code. */
function settings(): string[][] {
  const found = readFileSync(".env.example", "utf8").matchAll(/^# (.*)\n# ([A-Z0-9_]+)=(.*)$/gm);
  return [...found].map(([, meaning = "", name = "", value = ""]) => [code(name), code(value), meaning]);
}

function routes(): string[][] {
  return ROUTES.map(({ spec }) => spec)
    .sort((a, b) => (`${a.path} ${a.method}` < `${b.path} ${b.method}` ? -1 : 1))
    .map(({ method, path, access, loosens, summary }) => {
      const passkey = loosens ? (loosens.when ? "†" : "*") : "";
      return [code(`${method} ${path}`), access + passkey.replace("*", "\\*"), firstSentence(summary)];
    });
}

function codes(): string[][] {
  return Object.entries(EFFECTS).flatMap(([effect, name]) =>
    CODES.filter((each) => meaningOf(each).effect === effect).map((each) => [
      code(each),
      name + (freesRequestKey(each) ? "‡" : ""),
      meaningOf(each).when ?? meaningOf(each).label,
    ]),
  );
}

function commandRows(command: Command, path: string): string[][] {
  const takes = command.registeredArguments.map((argument) => argument.name().toUpperCase());
  const flags = command.options.map(({ long }) => long).filter((flag) => flag !== "--json");
  const own = [code([path, ...takes].join(" ")), code(flags.join(" ")), firstSentence(command.description())];
  const onlyGroups = command.commands.length > 0 && command.options.length === 0;
  return [
    ...(onlyGroups ? [] : [own]),
    ...command.commands.flatMap((inner) => commandRows(inner, `${path} ${inner.name()}`)),
  ];
}

async function commands(): Promise<string[][]> {
  const rows: string[][] = [];
  for (const name of (await programFor(undefined)).commands.map((command) => command.name())) {
    const whole = (await programFor(name)).commands.find((command) => command.name() === name)!;
    rows.push(...commandRows(whole, name));
  }
  return rows;
}

export async function referencePage(): Promise<string> {
  return `# Reference

\`npm run reference\` writes this page from the code.

## Commands

Each follows \`tripwire\`, and takes \`--help\`. Most take \`--json\`.

${table(["Command", "Flags", "Does"], await commands())}

## Settings

Settings come from the environment, then from \`.env\` in the folder where you type the command. Tokens and keys need 24
characters or more. A bad or repeated setting stops the start.

${table(["Setting", "Default", "Meaning"], settings())}

## Codes

A code blocks the payment, or sends it at least to the task check, the panel or a person. A block marked ‡ leaves the request key free.

${table(["Code", "Effect", "When"], codes())}

## Routes

The caller is the least role that may call a route. Any person may read what an agent may. A route marked \\* needs a passkey once one is enrolled,
and one marked † needs it to loosen control. \`GET /api/openapi.json\` has the schemas, and \`/api/pay\` is [the gateway](agents.md#the-gateway).

${table(["Route", "Caller", "Does"], routes())}
`;
}
