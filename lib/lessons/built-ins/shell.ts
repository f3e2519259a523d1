// Pieces of patterns that read a shell command.
import { resolve } from "node:path";

export const SHELL_TOOL = "^(Bash|PowerShell|Monitor)$|^mcp__.*(shell|command|terminal|process|exec)";

/** The rest of one command, up to the next separator. The `&` of a query string is none. */
export const ARGS = String.raw`(?:\\\n|[^\n;&|]|\b&(?=\w+=))*?`;

const COMMAND_START = String.raw`(?:^|[\n;&|({\x60]|\s-[eilux]{0,3}c\s+["']|\b(?:then|do|eval)\s["']?)[ \t]*`;
const KEYWORD = "if|elif|else|while|until|!";
const WRAPPER = "sudo|env|exec|time|timeout|nohup|nice|watch|command|xargs|npx|bunx|npm|pnpm|yarn|dlx|node";
const ELSEWHERE = String.raw`(?:ssh|docker(?: compose)? exec)(?: -\w+){0,3} [\w@.-]+`;
const OPTION = String.raw`(?:-u|--prefix) [^\s;&|]+|-[\w{}-]*|\d+[smh]?`;
const ASSIGNMENT = String.raw`\w+=(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|(?!["'])[^\s;&|]*)`;
const LAUNCHER = String.raw`(?:${KEYWORD}|${WRAPPER}|${ELSEWHERE}|${OPTION}|${ASSIGNMENT})[ \t]+`;
const FOLDER = String.raw`(?:["'][\w.~$/@: -]{0,200}/|["']?(?:[\w.~$/@:-]*/)?)`;

/** A program where the shell would run it, so that searching for its name, or writing about it, does not count. */
export function running(program: string): string {
  return String.raw`${COMMAND_START}(?:${LAUNCHER}){0,12}${FOLDER}(?:${program})(?:@[\w.]+|\.exe|\.js)?["']?(?![\w./-])`;
}

const CHANGE_OF_FOLDER = /(?:^|[\n;&|("'])[ \t]{0,40}(?:cd|pushd) +("[^"\n]+"|'[^'\n]+'|(?:\\ |[^\s;&|)"'])+)/g;
const MAX_FOLDERS = 4;

/** The folders that a command moves into, in which its relative paths mean something else. */
export function foldersEntered(command: string, cwd: string, userHome: string): string[] {
  const folders: string[] = [];
  if (!command.includes("cd ") && !command.includes("pushd ")) return folders;
  for (const [, written = ""] of command.matchAll(CHANGE_OF_FOLDER)) {
    const path = written
      .slice(0, 1000)
      .replace(/["']|\\(?= )/g, "")
      .replace(/^(?:~|\$\{?HOME\}?)(?=\/|$)/, () => userHome);
    if (folders.push(resolve(folders.at(-1) ?? cwd, path)) === MAX_FOLDERS) break;
  }
  return folders;
}

export function anyOf(...patterns: string[]): string {
  return `(?:${patterns.join("|")})`;
}
