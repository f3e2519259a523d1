import { test as base } from "@playwright/test";
import { type Server, startServer } from "@/e2e/support/server";

export { expect } from "@playwright/test";

interface Fixtures {
  /** Set with `test.use`. */
  serverOptions: Parameters<typeof startServer>[0];
  /** A server of this test's own, on fresh data. `page.goto("/")` goes to it, as localhost so that passkeys work. */
  server: Server;
}

export const test = base.extend<Fixtures>({
  serverOptions: [{}, { option: true }],
  server: async ({ serverOptions }, provide) => {
    const server = await startServer(serverOptions);
    await provide(server);
    await server.stop();
  },
  baseURL: ({ server }, provide) => provide(`http://localhost:${server.port}`),
});
