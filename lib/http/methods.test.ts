import { expect, test } from "vitest";
import { ORIGIN } from "@/e2e/support/routes";
import { byMethod } from "./methods";
import { getPasskeys, postPasskey } from "./routes/passkeys";

const handlers = byMethod(getPasskeys, postPasskey);
const request = (method: string) => new Request(`${ORIGIN}/api/passkeys`, { method });

test("a wrong method on a known path gets 405, and is told the right ones", async () => {
  const response = await handlers.PUT(request("PUT"));
  expect([response.status, response.headers.get("allow")]).toEqual([405, "GET, HEAD, OPTIONS, POST"]);
  expect(await response.json()).toEqual({
    code: "method_not_allowed",
    error: "This route does not take PUT. Use GET or POST.",
  });
  expect((await handlers.OPTIONS(request("OPTIONS"))).status).toBe(204);
});

test("an unknown path gets 404 in the API's own shape", async () => {
  const response = await byMethod().POST(request("POST"));
  expect([response.status, (await response.json()).code]).toEqual([404, "not_found"]);
});
