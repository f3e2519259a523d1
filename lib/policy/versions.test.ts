import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder, testStore } from "@/e2e/support/store";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { packagePath } from "@/lib/system/package-path";
import { readPolicyFile } from "./file";
import { applyPreview } from "./previews";
import { previewPolicy } from "./proposals";
import { adoptStartingPolicy, currentVersion, resetToStartingPolicy } from "./versions";

const PLAIN = '{\n  "allowanceUsd": 50,\n  "perPaymentCapUsd": 5,\n  "denyList": ["spam.example"]\n}';

function saved(content: string | Buffer, path = join(scratchFolder(), "policy.json")) {
  writeFileSync(path, content);
  return path;
}

describe("the policy file", () => {
  test.each<[string, string | Buffer]>([
    ["a byte order mark and CRLF", `\uFEFF${PLAIN.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\uFEFF${PLAIN}`, "utf16le")],
    ["comments and trailing commas", `// ours\n${PLAIN.replace('"]', '",], /* for now */')}`],
    ["a payee pasted as a URL", PLAIN.replace("spam.example", "HTTPS://www.Spam.example/pay?x=1")],
  ])("loads the same with %s", (_, content) => {
    expect(readPolicyFile(saved(content), [])).toEqual(readPolicyFile(saved(PLAIN), []));
  });

  test.each([
    [
      PLAIN.replace("denyList", "denylist"),
      /policy\.json, line 4: denylist: unknown field "denylist"; did you mean "denyList"/,
    ],
    [PLAIN.replace('"]', '"],\n  "denyList": []'), /line 5: denyList: is given twice/],
    [PLAIN.replace(": 5,", ': "five",'), /line 3: perPaymentCapUsd: must be US dollars/],
    [PLAIN.replace("spam.example", "com"), /line 4: denyList\[0\]: "com" is a public suffix/],
    [PLAIN.replace("50,", "50"), /line 3: a comma is missing/],
    [PLAIN.replace('"denyList"', "“denyList”"), /line 4: .*straight double quotes/],
    ['{ "allowanceUsd": 50 }', /perPaymentCapUsd: is required/],
    ["// nothing\n", /it is empty/],
    ["[".repeat(100_000), /nested more than 32 levels/],
  ])("refusal %# names the line, the key and the fix", (content, message) => {
    expect(() => readPolicyFile(saved(content), [])).toThrow(message);
  });

  test("a missing file is named, and the example loads", () => {
    expect(() => readPolicyFile("nowhere.json", [])).toThrow("Cannot read nowhere.json: there is no such file");
    expect(readPolicyFile(packagePath("policy.example.json"), []).budgets).toHaveLength(2);
  });
});

describe("the starting policy", () => {
  test("live mode needs a file once, and then keeps it", async () => {
    const store = await testStore();
    await expect(adoptStartingPolicy(store, { live: true, bareHosts: [] })).rejects.toThrow("POLICY_FILE");
    await adoptStartingPolicy(store, { file: saved(PLAIN), live: true, bareHosts: [] });
    await adoptStartingPolicy(store, { live: true, bareHosts: [] });
    expect(await currentVersion(store.db.read)).toMatchObject({ version: 1, policy: { allowanceUsd: 50 } });
  });

  test("two instances that start together make one version", async () => {
    const first = await testStore();
    const stores = [first, await testStore(first.path)];
    await Promise.all(stores.map((store) => adoptStartingPolicy(store, { live: false, bareHosts: [] })));
    expect(await currentVersion(first.db.read)).toMatchObject({ version: 1, policy: demoPolicy() });
  });

  test("a changed file wins until the owner applies rules; the demo's reset goes back under a new number", async () => {
    const store = await testStore();
    const file = saved(PLAIN);
    const start = () => adoptStartingPolicy(store, { file, live: false, bareHosts: [] });
    const inForce = () => currentVersion(store.db.read).then(({ version, policy }) => [version, policy.allowanceUsd]);
    await start();
    saved(PLAIN.replace("50", "60"), file);
    expect([await start(), await inForce()]).toEqual([{}, [2, 60]]);

    await applyPreview(store, await previewPolicy(store, { allowanceUsd: 10, perPaymentCapUsd: 5 }, []), "owner");
    expect((await start()).notice).toMatch(/policy\.json is not in force.*version 3/);
    expect(await inForce()).toEqual([3, 10]);

    await store.db.write((tx) => resetToStartingPolicy(tx, store.ledger));
    expect(await inForce()).toEqual([4, 60]);
  });
});
