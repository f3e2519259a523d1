import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startLibsqlServer } from "@/e2e/fakes/libsql-server";
import { startFakeReppo } from "@/e2e/fakes/reppo/server";
import { anIntent } from "@/e2e/support/intents";
import { runTripwire, type Server, startServer } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";

const CRON_SECRET = "c".repeat(24);

test("with no loop and a new instance for every request, the tick alone finishes a tier-2 payment", async () => {
  const database = await startLibsqlServer(join(scratchFolder(), "server.db"), "database-token");
  onTestFinished(database.stop);
  const reppo = await startFakeReppo();
  onTestFinished(reppo.close);
  const env = {
    ...GUARDED,
    VERCEL: "1",
    CRON_SECRET,
    TRIPWIRE_SECRET: "s".repeat(32),
    DATABASE_URL: database.url,
    DATABASE_AUTH_TOKEN: "database-token",
    REPPO_BASE_URL: reppo.url,
    REPPO_API_KEY: reppo.apiKey,
    REPPO_POLL_MS: "500",
  };

  async function onNewInstance<Result>(request: (server: Server) => Promise<Result>) {
    const folder = scratchFolder();
    const server = await startServer({ serving: "next", folder, env: { ...env, TMPDIR: scratchFolder() } });
    const result = await request(server).finally(server.stop);
    expect(readdirSync(folder)).toEqual([]);
    return result;
  }

  const { id } = (
    await onNewInstance((server) =>
      server.call("POST", "/api/intents", anIntent({ amountUsd: 25 }), { token: TOKENS.agent }),
    )
  ).body;
  let receipt = (await onNewInstance((server) => server.call("GET", `/api/receipts/${id}?wait=1`))).body;
  expect(receipt.status).toBe("pending_network");
  for (let ticks = 0; ticks < 10 && receipt.status === "pending_network"; ticks++) {
    receipt = await onNewInstance(async (server) => {
      await server.call("GET", "/api/tick", undefined, { token: CRON_SECRET });
      return (await server.call("GET", `/api/receipts/${id}`)).body;
    });
  }
  expect(receipt).toMatchObject({ status: "approved", decidedTier: 2 });
  expect(reppo.evaluations).toHaveLength(1);
});

test("a hosting platform's own disk is refused as the database", async () => {
  const { code, stderr } = await runTripwire(["worker"], { folder: scratchFolder(), env: { ...GUARDED, VERCEL: "1" } });
  expect([code, stderr]).toEqual([1, expect.stringContaining("DATABASE_URL must name a libSQL server")]);
});
