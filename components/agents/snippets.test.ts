import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { intentRequestSchema } from "@/lib/ladder/intent";
import { snippetsFor } from "./snippets";

const stdio = { command: "/usr/bin/node", args: ["/opt/trip wire/bin/tripwire.js", "mcp"] };
const snippets = snippetsFor({ url: "https://pay.example", key: "twk_it's$HOME", stdio });

test.each(snippets)("$client gets the address and the key, and fetches nothing", ({ text }) => {
  expect(text).toContain("https://pay.example");
  expect(text).toContain("twk_it");
  expect(text).not.toMatch(/\b(npx|npm|bunx|pnpm|yarn)\b/);
});

test("a shell hands curl the key as written, and a valid intent", () => {
  const command = snippets.find(({ client }) => client === "curl")!.text.replace(/^curl/, "printf '%s\\0'");
  const [url, , authorization, , , , body] = execFileSync("sh", ["-c", command], { encoding: "utf8" }).split("\0");
  expect([url, authorization]).toEqual([
    "https://pay.example/api/intents?wait=30",
    "Authorization: Bearer twk_it's$HOME",
  ]);
  expect(intentRequestSchema.safeParse(JSON.parse(body!)).error).toBeUndefined();
});
