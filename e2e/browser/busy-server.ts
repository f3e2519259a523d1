import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, type Page } from "@playwright/test";
import { type BusyMonth, seedBusyMonth } from "@/e2e/support/busy-month";
import { type Server, startServer } from "@/e2e/support/server";

export { expect } from "@playwright/test";

export const TOKENS = { owner: "owner-token-for-the-dashboard-tests", viewer: "viewer-token-for-the-dashboard-tests" };

export async function signIn(page: Page, role: keyof typeof TOKENS) {
  const reply = await page.request.post("/api/login", { data: { token: TOKENS[role] } });
  if (!reply.ok()) throw new Error(await reply.text());
}

/** Tests that share one server holding a busy month. Each call makes another, for tests that change it. */
export function withBusyServer() {
  return base.extend<object, { busy: { server: Server; ids: BusyMonth } }>({
    busy: [
      async ({ browserName }, provide) => {
        const folder = mkdtempSync(join(tmpdir(), `tripwire-${browserName}-`));
        const ids = await seedBusyMonth(folder);
        const env = {
          POLICY_FILE: "policy.json",
          TRIPWIRE_OWNER_TOKEN: TOKENS.owner,
          TRIPWIRE_VIEWER_TOKEN: TOKENS.viewer,
        };
        const server = await startServer({ folder, env });
        await provide({ server, ids });
        await server.stop();
        rmSync(folder, { recursive: true, force: true });
      },
      { scope: "worker" },
    ],
    baseURL: ({ busy }, provide) => provide(`http://localhost:${busy.server.port}`),
  });
}
