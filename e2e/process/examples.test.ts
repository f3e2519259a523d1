import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { PROGRAM, startServer } from "@/e2e/support/server";

const server = await startServer();
afterAll(server.stop);

const node = process.execPath;
const EXAMPLES = [
  { file: "job.sh", runner: ["sh"], payee: "jobs.demo.example", prints: /"done"/ },
  { file: "mcp-client.js", runner: [node], payee: "search.demo.example", prints: /\$0\.01[^]*APPROVED[^]*tides/ },
  {
    file: "openai-chat.js",
    runner: [node],
    payee: "chat.demo.example",
    prints: /\w+[^]*Paid \$0\.002: http\S+\/r\/pi_/,
  },
  { file: "search.py", runner: [node, PROGRAM, "run", "--", "python3"], payee: "search.demo.example", prints: /tides/ },
];

const receipts = async () => (await server.call("GET", "/api/receipts")).body.receipts;

test("every example is run here", () => {
  expect(readdirSync("examples").sort()).toEqual(EXAMPLES.map(({ file }) => file));
});

test.each(EXAMPLES)("$file pays once in the demo", async ({ file, runner: [program, ...args], payee, prints }) => {
  const before = await receipts();
  const env = { PATH: process.env.PATH, TRIPWIRE_URL: server.url };
  const { stdout } = await promisify(execFile)(program, [...args, `examples/${file}`], { env });
  expect(stdout).toMatch(prints);
  expect(await receipts()).toMatchObject([
    { status: "approved", intent: { payee } },
    ...before.map(({ id }) => ({ id })),
  ]);
});
