import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";
import { messageOf } from "@/lib/core/errors";
import { readTextFile } from "@/lib/system/text-file";

export type Variables = Record<string, string | undefined>;

export interface Environment {
  /** Where the command was typed. Relative paths start here. */
  cwd: string;
  variables: Variables;
  /** Lines of `.env` that could not be read. */
  problems: string[];
}

const MAX_FILE_BYTES = 256 * 1024;

/** dotenv skips what it cannot read and cuts a value at any `#`. A setting must never be lost that quietly. */
function lineProblem(line: string, name: string | undefined, value: string): string | undefined {
  if (name === undefined) return "is not NAME=value; correct it, or start it with #";
  if (/^[^=]*=\s*[^\s"'`#]+#/.test(line)) return `has a # inside the value of ${name}; put the value in quotes`;
  if (/^["'`\u2018\u201c]/.test(value)) return `has an unclosed or curly quote in ${name}; use straight quotes`;
  return undefined;
}

function readEnvFile(path: string): Pick<Environment, "variables" | "problems"> {
  const variables: Variables = {};
  const problems: string[] = [];
  for (const [index, raw] of readTextFile(path, MAX_FILE_BYTES).split("\n").entries()) {
    const line = raw.replaceAll("\x1a", "").trim();
    if (line === "" || line.startsWith("#")) continue;
    const [written, value = ""] = Object.entries(parse(line))[0] ?? [];
    const name = written?.toUpperCase();
    const earlier = name && variables[name];
    const repeated = earlier && earlier !== value ? `sets ${name} a second time; keep one of the two` : undefined;
    const problem = lineProblem(line, name, value) ?? repeated;
    if (problem) problems.push(`${path} line ${index + 1} ${problem}.`);
    else if (name) variables[name] = value;
  }
  return { variables, problems };
}

/** The process's variables over those of `.env` in the working folder. */
export function readEnvironment(cwd = process.cwd(), real: Variables = process.env): Environment {
  const path = join(/* turbopackIgnore: true */ cwd, ".env");
  if (!existsSync(path)) return { cwd, variables: { ...real }, problems: [] };
  try {
    const { variables, problems } = readEnvFile(path);
    return { cwd, variables: { ...variables, ...real }, problems };
  } catch (error) {
    return { cwd, variables: { ...real }, problems: [`${path} cannot be read: ${messageOf(error)}.`] };
  }
}

/**
 * Starts Next with the settings that it reads from the environment. It is handed the configuration that the build saved,
 * as its own standalone server is: compiling `next.config.ts` again would keep a 35 MB compiler in memory.
 */
export async function withNextSettings<Result>(builtConfig: string, start: () => Promise<Result>): Promise<Result> {
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = builtConfig;
  return start().finally(() => delete process.env.__NEXT_PRIVATE_STANDALONE_CONFIG);
}
