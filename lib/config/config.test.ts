import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "@/e2e/support/store";
import { inspectConfig } from "./config";
import { readEnvironment } from "./environment";

const TOKEN = "t".repeat(24);
const inspect = (variables: Record<string, string>) => inspectConfig({ cwd: "/srv/app", variables, problems: [] });

function fromFile(content: string | Buffer, real = {}) {
  const folder = scratchFolder();
  writeFileSync(join(folder, ".env"), content);
  return inspectConfig(readEnvironment(folder, real));
}

test("no settings is the demo on loopback, and an empty value is unset", () => {
  const { config, problems } = inspect({ PORT: "", SERV_API_KEY: " " });
  expect(problems).toEqual([]);
  expect(config).toMatchObject({
    live: false,
    host: "127.0.0.1",
    port: 8787,
    serv: undefined,
    database: { path: "/srv/app/data/demo.db" },
  });
});

test("live mode lists all that is missing at once", () => {
  const { config, problems } = inspect({ KITE_MODE: "KPASS" });
  expect(problems.map((problem) => problem.split(" ")[0])).toEqual([
    "TRIPWIRE_OWNER_TOKEN",
    "TRIPWIRE_AGENT_KEYS",
    "POLICY_FILE",
  ]);
  expect(config).toMatchObject({ live: true, rail: "kite", database: { path: "/srv/app/data/live.db" } });
});

test.each([
  [{ PORT: "80a" }, /^PORT must be a whole number/],
  [{ HOST: "0.0.0.0" }, /^TRIPWIRE_OWNER_TOKEN is required when HOST/],
  [{ HOST: "127.0.0.1.example" }, /^TRIPWIRE_OWNER_TOKEN is required when HOST/],
  [{ TRIPWIRE_OWNER_TOKEN: "short" }, /at least 24 characters/],
  [{ TRIPWIRE_AGENT_KEYS: TOKEN }, /agentId:key/],
  [{ TRIPWIRE_OWNER_TOKEN: TOKEN, TRIPWIRE_AGENT_KEYS: `a:${TOKEN}` }, /must all differ/],
  [{ TRIPWIRE_VIEWER_TOKEN: TOKEN }, /needs TRIPWIRE_OWNER_TOKEN/],
  [{ KITE_MODE: "live" }, /one of mock, kpass/],
  [{ KITE_PAY_FROM: "session" }, /^KITE_SESSION_ID/],
  [{ DATABASE_URL: "libsql://db.example" }, /^TRIPWIRE_SECRET is required/],
  [{ TRIPWIRE_PANEL: "one@https://a.example" }, /two or more/],
])("%j is refused", (variables, problem) => {
  expect(inspect(variables).problems).toEqual([expect.stringMatching(problem)]);
  expect(inspect(variables).problems.join()).not.toContain(TOKEN);
});

test("an empty SERV_FEATURES means plain SERV", () => {
  expect(inspect({ SERV_API_KEY: "k" }).config.serv?.features).toBe("kronos-multipath");
  expect(inspect({ SERV_API_KEY: "k", SERV_FEATURES: "" }).config.serv?.features).toBe("");
});

test("Kite's programs are shown no secret", () => {
  const { config } = inspect({ PATH: "/bin", TRIPWIRE_OWNER_TOKEN: TOKEN, OTHER_KEY: "x", NODE_OPTIONS: "--inspect" });
  expect([config.kite.env, config.secrets]).toEqual([{ PATH: "/bin" }, [TOKEN]]);
});

test.each([
  "PORT=9000\n",
  "\ufeffPORT=9000\r\n",
  '# the port\n\n  export PORT = "9000"  # why not\n',
  "port='9000'",
  Buffer.from("\ufeffPORT=9000\r\n", "utf16le"),
])(".env as people save it: %j", (content) => {
  expect(fromFile(content)).toMatchObject({ config: { port: 9000 }, problems: [] });
  expect(fromFile(content, { PORT: "9001" }).config.port).toBe(9001);
});

test.each([
  ["KITE_MODE kpass", /line 1 is not NAME=value/],
  ["PORT=1\nPORT=2", /line 2 sets PORT a second time/],
  ["SERV_API_KEY=ab#cd", /put the value in quotes/],
  ["SERV_API_KEY=\u201cabcd\u201d", /curly quote/],
])(".env never drops %j quietly", (content, problem) =>
  expect(fromFile(content).problems).toEqual([expect.stringMatching(problem)]),
);
