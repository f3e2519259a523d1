import { build } from "esbuild";
import { expect, test, vi } from "vitest";
import { apiFetch, losingReplies } from "@/e2e/support/api-fetch";
import { anIntent } from "@/e2e/support/intents";
import { ORIGIN } from "@/e2e/support/routes";
import { testRuntime, type TestRuntimeOptions } from "@/e2e/support/runtime";
import { createMockRail } from "@/lib/adapters/mocks/rail";
import { packagePath } from "@/lib/system/package-path";
import { createClient } from "./index";

async function start(options: TestRuntimeOptions = {}) {
  const response = { status: 200, headers: { "content-type": "text/plain" }, body: [Buffer.from("low")] };
  const send = vi.fn(async () => ({ state: "paid" as const, response }));
  const world = await testRuntime({ ...options, ports: { rail: { ...createMockRail(), send } } });
  const fetch = apiFetch(world.runtime);
  return { ...world, fetch, send, tripwire: createClient({ url: `${ORIGIN}/`, fetch }) };
}

test("pays, is blocked, lists and reads its policy", async () => {
  const { tripwire } = await start();
  const paid = await tripwire.pay(anIntent());

  expect(await tripwire.receipt(paid.id)).toMatchObject({ status: "approved", response: { body: "low" } });
  expect(await tripwire.pay(anIntent({ payee: "mixer.example" }))).toMatchObject({ code: "payee_denied" });
  expect((await tripwire.receipts({ status: "approved", cursor: undefined })).receipts).toEqual([paid]);
  expect(await tripwire.policy()).toMatchObject({ spentUsd: 0.1, remainingUsd: 99.9 });
});

test("waits through an approval, or cancels", async () => {
  const { tripwire, settle, answer } = await start({ policy: { ownerMinUsd: 0.05 } });
  const first = await tripwire.pay(anIntent(), { waitSeconds: 0 });
  const second = await tripwire.pay(anIntent({ amountUsd: 0.11 }), { waitSeconds: 0 });
  await settle();
  const waiting = tripwire.receipt(first.id, { waitSeconds: 30 });

  expect(await tripwire.cancel(second.id)).toMatchObject({ status: "blocked", code: "cancelled" });
  await answer(first.id, "approved");
  expect((await waiting).status).toBe("approved");
});

test("a refusal of the call is typed and names its fields", async () => {
  await expect((await start()).tripwire.pay(anIntent({ amountUsd: 0 }))).rejects.toMatchObject({
    name: "TripwireApiError",
    code: "invalid_request",
    status: 400,
    issues: [{ path: "amountUsd" }],
    requestKey: expect.any(String),
  });
});

test("an address that is not Tripwire's is named as such", async () => {
  const tripwire = createClient({ fetch: async () => new Response("<html>", { status: 404 }) });
  await expect(tripwire.policy()).rejects.toMatchObject({ code: "unreachable", status: 404 });
});

test("a lost reply is asked for again, and pays once", async () => {
  const { fetch, send } = await start();
  const tripwire = createClient({ url: ORIGIN, fetch: losingReplies(1, fetch) });
  expect((await tripwire.pay(anIntent())).status).toBe("approved");
  expect(send).toHaveBeenCalledOnce();
});

test("the client loads no server code and no package", async () => {
  const options = { bundle: true, write: false, metafile: true, absWorkingDir: packagePath() } as const;
  const { metafile } = await build({ ...options, entryPoints: ["lib/client/index.ts"] });
  expect(Object.keys(metafile.inputs).filter((file) => !file.startsWith("lib/client/"))).toEqual([]);
});
