// Pieces of patterns that read a shell command.
import { resolve } from "node:path";

export const SHELL_TOOL = "^(Bash|PowerShell|Monitor)$|^mcp__.*(shell|command|terminal|process|exec)";
export const SHELL_COMMAND = { tool: SHELL_TOOL, field: "command" };

/** The rest of one command, up to the next separator. The `&` of a query string is none. */
export const ARGS = String.raw`(?:\\\n|[^\n;&|]|\b&(?=\w+=))*?`;

/** What hands quoted text to a shell: its own options, code's call or argument list, or an `echo` piped into one. */
const BEFORE_QUOTED = String.raw`(?:\s-(?:[eilux]{0,3}c|Command)\s|<<<|\[|\((?=\\)|\btmux [\w -]{0,60}|\becho(?= [^\n|]{0,500}\| *(?:ba|z)?sh\b))`;
const COMMAND_START = String.raw`(?:^|[\n;&|{\x60]|(?<!print|\.log)\(|${BEFORE_QUOTED}\s*\\?["']|\b(?:then|do|eval|system)\s\\?["']?|\s-exec\s)[ \t]*`;
const KEYWORD = "if|elif|else|while|until|!";
const WRAPPER =
  "sudo|doas|env|exec|time|timeout|nohup|setsid|stdbuf|nice|watch|command|xargs|npx|bunx|npm|pnpm|yarn|dlx|node|(?:uv|poetry) run";
const ELSEWHERE = String.raw`(?:ssh|(?:docker(?: compose)?|kubectl) (?:exec|run))(?: --?\w+){0,3} [\w@.:/-]+`;
const OPTION = String.raw`(?:-u|--prefix) [^\s;&|]+|-[\w{}-]*|\d+[smh]?`;
const ASSIGNMENT = String.raw`\w+=(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|(?!["'])[^\s;&|]*)`;
const LAUNCHER = String.raw`(?:${KEYWORD}|${WRAPPER}|${ELSEWHERE}|${OPTION}|${ASSIGNMENT})[ \t]+`;
const FOLDER = String.raw`(?:["'][\w.~$/@: -]{0,200}/|["']?(?:\$\{\w+\})?(?:[\w.~$/@:-]*/)?)`;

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
