import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { startLibsqlServer } from "@/e2e/fakes/libsql-server";
import { freePort, startHttpsProxy } from "@/e2e/support/https-proxy";
import { anIntent } from "@/e2e/support/intents";
import { startServer } from "@/e2e/support/server";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import { enterToken } from "./actions";

const policy = {
  allowanceUsd: 11,
  perPaymentCapUsd: 5,
  ownerMinUsd: 1,
  autoPause: false,
  knownPayees: ["searchapi.example"],
};
/** An empty database on a real libSQL server, to run on in place of the fake. */
const { TEST_DATABASE_URL, TEST_DATABASE_AUTH_TOKEN = "" } = process.env;

let cleanUps: (() => unknown)[] = [];
test.afterEach(async () => {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  cleanUps = [];
});
test.use({ ignoreHTTPSErrors: true });

async function remoteDatabase(folder: string) {
  if (TEST_DATABASE_URL)
    return { env: { DATABASE_URL: TEST_DATABASE_URL, DATABASE_AUTH_TOKEN: TEST_DATABASE_AUTH_TOKEN } };
  const server = await startLibsqlServer(join(folder, "server.db"), "database-token", { delayMs: 1 });
  cleanUps.push(server.stop);
  let commits = 0;
  const turnRough = () =>
    void (server.weather.lose = (sql) => (sql.includes('"COMMIT"') && ++commits % 5 === 0 ? "reply" : undefined));
  return { env: { DATABASE_URL: server.url, DATABASE_AUTH_TOKEN: "database-token" }, turnRough };
}

for (const storage of ["one shared file", "a libSQL server"]) {
  test(`two instances on ${storage}, behind an HTTPS proxy`, async ({ page, context }) => {
    const folder = mkdtempSync(join(tmpdir(), "tripwire-cluster-"));
    cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
    const database = storage === "a libSQL server" ? await remoteDatabase(folder) : undefined;
    const port = await freePort();
    const shared = { TRIPWIRE_SECRET: "s".repeat(32), TRIPWIRE_TRUST_PROXY: "1", TRIPWIRE_RATE_LIMIT_PER_MIN: "0" };
    const env = { ...GUARDED, ...shared, ...database?.env, PUBLIC_URL: `https://localhost:${port}` };
    const instances = await Promise.all([startServer({ folder, policy, env }), startServer({ folder, policy, env })]);
    cleanUps.push(...instances.map(({ stop }) => stop));
    const proxy = await startHttpsProxy(
      folder,
      port,
      instances.map((instance) => instance.port),
    );
    cleanUps.push(proxy.stop);

    /** As an agent should: after any fault, the same request key again. */
    async function pay(requestKey: string, amountUsd = 0.1) {
      for (let attempt = 1; ; attempt++) {
        const reply = await proxy.call("POST", "/api/intents", TOKENS.agent, anIntent({ requestKey, amountUsd }));
        if (reply.status < 500) return reply.body;
        expect(attempt, `Still answered ${reply.status}: ${JSON.stringify(reply.body)}`).toBeLessThan(100);
        await sleep(200);
      }
    }

    await test.step("sign in, see a payment arrive, and approve it", async () => {
      const signInPage = await page.goto(proxy.url);
      expect(signInPage?.headers()["strict-transport-security"]).toContain("max-age");
      await enterToken(page, TOKENS.owner);
      expect(await context.cookies()).toMatchObject([{ secure: true, httpOnly: true, sameSite: "Strict" }]);
      await pay("needs the owner", 1);
      await page.getByRole("region", { name: "Needs you" }).getByRole("button", { name: "Approve" }).click();
      await expect(page.getByRole("table", { name: "Payments" })).toContainText("Paid");
    });

    await test.step("race for one key and for the allowance, and lose an instance on the way", async () => {
      database?.turnRough?.();
      const oneKey = await Promise.all(Array.from({ length: 50 }, () => pay("once")));
      expect(new Set(oneKey.map(({ id }) => id)).size).toBe(1);
      let answered = 0;
      const replies = await Promise.all(
        Array.from({ length: 200 }, async (_, n) => {
          const reply = await pay(`race ${n}`);
          if (++answered === 50) await instances[0].kill();
          return reply;
        }),
      );
      expect(new Set(replies.map(({ id }) => id)).size).toBe(200);
      const state = async () => (await proxy.call("GET", "/api/state", TOKENS.owner)).body;
      await expect.poll(state, { timeout: 90_000 }).toMatchObject({ spentUsd: 11, reservedUsd: 0 });
      const paid = await proxy.call("GET", "/api/receipts?status=approved&limit=200", TOKENS.owner);
      expect(paid.body.receipts).toHaveLength(101);
      expect((await proxy.call("GET", "/api/ledger/verify", TOKENS.owner)).body.ok).toBe(true);
      await expect(page.getByRole("main")).toContainText("$11.00 of $11.00 used");
    });
  });
}
