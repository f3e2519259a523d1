import { expect, onTestFinished, test } from "vitest";
import { ORIGIN } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { setRuntime } from "@/lib/runtime/current";
import { ROUTES, routesAt, serveApi } from "./router";

const call = (method: string, path: string, body?: object) =>
  serveApi(new Request(ORIGIN + path, { method, headers: { host: new URL(ORIGIN).host }, body: JSON.stringify(body) }));

test("each route is found at its own path, with or without a final slash", () => {
  for (const route of ROUTES) {
    const path = route.spec.path.replace(/:\w+/g, "a%2Fb.example");
    expect(routesAt(path), path).toContain(route);
    expect(routesAt(`${path}/`), path).toContain(route);
  }
});

test("a wrong method on a known path gets 405, and is told the right ones", async () => {
  const response = await call("PUT", "/api/passkeys");
  expect([response.status, response.headers.get("allow")]).toEqual([405, "GET, HEAD, OPTIONS, POST"]);
  expect(await response.json()).toEqual({
    code: "method_not_allowed",
    error: "This route does not take PUT. Use GET or POST.",
  });
  expect((await call("OPTIONS", "/api/passkeys")).status).toBe(204);
  expect((await call("GET", "/api/receipts/resolve")).status).toBe(405);
});

test("an unknown path gets 404 in the API's own shape", async () => {
  for (const path of ["/api/nothing", "/api/halt/more", "/api/openapi-json"]) {
    const response = await call("POST", path);
    expect([response.status, (await response.json()).code]).toEqual([404, "not_found"]);
  }
});

test("with no background worker, every write keeps the host awake for its payments, and no read does", async () => {
  setRuntime((await testRuntime()).runtime);
  onTestFinished(() => void Reflect.deleteProperty(globalThis, "tripwireRuntime"));
  expect((await call("HEAD", "/api/health")).status).toBe(200);
  expect((await call("GET", "/api/receipts?nxtPapiPath=receipts&apiPath=receipts")).status).toBe(200);
  // Next's `after` refuses to run without Next around it, which shows that it was called.
  const approveAll = call("POST", "/api/stepup", { payments: [{ id: "pi_none", terms: "x" }] });
  await expect(approveAll).rejects.toThrow("`after` was called outside a request scope");
});
