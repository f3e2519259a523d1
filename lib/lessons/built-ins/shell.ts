// Pieces of patterns that read a shell command.

export const SHELL_TOOL = "^(Bash|PowerShell)$";

/** The rest of one command, up to the next separator. */
export const ARGS = String.raw`(?:\\\n|[^\n;&|])*?`;

const COMMAND_START = String.raw`(?:^|[\n;&|({\x60]|\s-l?c\s+["']|\b(?:then|do|eval)\s["']?)[ \t]*`;
const LAUNCHER = String.raw`(?:sudo|env|exec|time|timeout|nohup|command|xargs|npx|bunx|npm|pnpm|yarn|dlx|node|-[\w-]*|\d+s?|\w+=[^\s;&|]*)[ \t]+`;
const FOLDER = String.raw`["']?(?:[\w.~$/@:-]*/)?`;

/** A program where the shell would run it, so that searching for its name, or writing about it, does not count. */
export function running(program: string): string {
  return String.raw`${COMMAND_START}(?:${LAUNCHER}){0,12}${FOLDER}(?:${program})(?:@[\w.]+|\.exe|\.js)?["']?(?![\w./-])`;
}

export function anyOf(...patterns: string[]): string {
  return `(?:${patterns.join("|")})`;
}
