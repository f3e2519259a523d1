import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { runTripwire } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { newPhrase, solanaSignerOf } from "@/lib/adapters/x402/wallet/wallet-keys";
import { loadConfig } from "@/lib/config/config";
import { readEnvironment } from "@/lib/config/environment";
import { readPolicyFile } from "@/lib/policy/file";

const FILES = [".env", "policy.json", "data/wallet.json"];

test("init writes a live set-up that passes doctor, and a second run changes nothing", async () => {
  const folder = scratchFolder();
  const flags = [
    "--agents",
    "ops, research",
    "--allowance",
    "$1,000",
    "--payees",
    "https://WWW.Shop.example/a",
    "--public-url",
    "pay.example",
  ];
  const { code, stdout } = await runTripwire(["init", ...flags], { folder });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/ok +x402 wallet/)]);

  const config = loadConfig(readEnvironment(folder, {}));
  expect(config).toMatchObject({
    live: true,
    publicUrl: "https://pay.example",
    trustProxy: 1,
    agentKeys: [{ agentId: "ops" }, { agentId: "research" }],
    x402: { networks: ["eip155:84532"], rpcUrls: { "eip155:84532": "https://sepolia.base.org" } },
  });
  expect(config.secrets).toHaveLength(4);
  expect(config.secrets.filter((secret) => stdout.includes(secret))).toEqual([]);
  expect(readPolicyFile(join(folder, "policy.json"), [])).toMatchObject({
    allowanceUsd: 1000,
    resetPeriod: "monthly",
    budgets: [
      { agent: "*", per: "day", maxUsd: 200 },
      { payee: "unlisted", per: "day", maxUsd: 10, whenOver: "ask" },
    ],
  });
  expect(FILES.map((file) => statSync(join(folder, file)).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);

  expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe(".env\ndata/\n.kite-passport/\n");

  const contents = () => FILES.map((file) => readFileSync(join(folder, file), "utf8"));
  const before = contents();
  expect((await runTripwire(["init", "--allowance", "5"], { folder })).stdout).toContain("Kept");
  expect(contents()).toEqual(before);
});

test.each([
  ["--allowance", "1,5"],
  ["--cap", "101"],
  ["--network", "base,solana-devnet"],
  ["--public-url", "https://127.0.0.1"],
])("init %s %s is refused before anything is written", async (flag, value) => {
  const folder = scratchFolder();
  const { code, stderr } = await runTripwire(["init", flag, value], { folder });
  expect([code, stderr, readdirSync(folder)]).toEqual([1, expect.stringContaining(`${flag} must`), []]);
});

test("init says what a kept .env lacks, in place of steps that would start the demo", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, ".env"), "PORT=9000\n");
  const { code, stdout, stderr } = await runTripwire(["init", "--rail", "x402"], { folder });
  expect([code, stdout.includes("Next:")]).toEqual([1, false]);
  expect(stderr).toMatch(/\.env sets no rail.*Move it away/);
});

test("init sets up the model that it is given, and refuses to drop one silently", async () => {
  const folder = scratchFolder();
  const model = await startMerchant();
  onTestFinished(() => model.close());
  const flags = ["init", "--model-url", `${model.origin}/v1`, "--model-name", "small", "--ask-above", "0.50"];
  expect(await runTripwire(flags, { folder })).toMatchObject({ stderr: expect.stringContaining("need --model") });
  expect(readdirSync(folder)).toEqual([]);

  const { stdout } = await runTripwire([...flags, "--model", "openai"], { folder });
  expect(stdout).toContain("Tripwire-Task");
  expect(loadConfig(readEnvironment(folder, {})).serv).toMatchObject({ dialect: "openai", model: "small" });
  expect(readPolicyFile(join(folder, "policy.json"), []).tier1MinUsd).toBe(0.5);
});

test("init imports a phrase for Base and Solana, and writes nothing for a mistyped one", async () => {
  const folder = scratchFolder();
  const flags = ["init", "--network", "Base, solana", "--import-wallet"];
  const phrase = newPhrase();
  const mistyped = await runTripwire(flags, { folder, input: `${phrase}x` });
  expect([mistyped.stderr, readdirSync(folder)]).toEqual([expect.stringContaining("Word 12"), []]);

  const { code, stdout } = await runTripwire(flags, { folder, input: phrase });
  expect([code, stdout]).toEqual([0, expect.stringContaining((await solanaSignerOf(phrase)).address)]);
  expect(stdout).not.toContain(phrase);
  const { networks, rpcUrls } = loadConfig(readEnvironment(folder, {})).x402;
  expect([networks.length, Object.keys(rpcUrls ?? {})]).toEqual([2, networks]);
});
