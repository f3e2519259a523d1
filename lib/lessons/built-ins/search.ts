import { basename, relative, resolve } from "node:path";
import { escapeRegex } from "@/lib/core/text";

const WILDCARDS: Record<string, string> = {
  "**/": "(?:.*/)?",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
};

function patternOf(glob: string): string {
  return glob.replace(/\*\*\/?|\{[^{}]*\}|[^]/g, (piece) =>
    /^\{.*\}$/.test(piece)
      ? `(?:${piece.slice(1, -1).split(",").map(patternOf).join("|")})`
      : (WILDCARDS[piece] ?? escapeRegex(piece)),
  );
}

/** Whether a search of `root` takes in `file`. Ripgrep reads a file that a glob names, even one that git ignores. */
export function globReaches(glob: string, root: string, file: string): boolean {
  const way = relative(root, resolve(file)).replaceAll("\\", "/");
  if (way.startsWith("../")) return false;
  return new RegExp(`^${patternOf(glob)}$`).test(glob.includes("/") ? way : basename(way));
}
