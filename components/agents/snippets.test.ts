import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { snippetsFor } from "./snippets";

const stdio = { command: "/usr/bin/node", args: ["/opt/trip wire/bin/tripwire.js", "mcp"] };
const snippets = snippetsFor({ url: "https://pay.example", key: "twk_it's$HOME", stdio });

test.each(snippets)("$client gets the address and the key, and fetches nothing", ({ text }) => {
  expect(text).toContain("https://pay.example");
  expect(text).toContain("twk_it");
  expect(text).not.toMatch(/\b(npx|npm|bunx|pnpm|yarn)\b/);
});

const wordsOf = (client: string) => {
  const { text } = snippets.find((snippet) => snippet.client === client)!;
  return execFileSync("sh", ["-c", `printf '%s\\0' ${text}`], { encoding: "utf8" })
    .split("\0")
    .slice(0, -1);
};

test("a shell reads the key and the paths as they are written", () => {
  expect(wordsOf("curl")).toEqual([
    "curl",
    "https://pay.example/api/pay/search.demo.example/search?q=tides",
    "-H",
    "Authorization: Bearer twk_it's$HOME",
  ]);
  expect(wordsOf("tripwire run").slice(1, 6)).toEqual([
    "TRIPWIRE_AGENT_KEY=twk_it's$HOME",
    stdio.command,
    stdio.args[0],
    "run",
    "--",
  ]);
});
