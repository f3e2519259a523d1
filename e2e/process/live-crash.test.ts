import { afterAll, beforeAll, expect, test } from "vitest";
import type { Twist } from "@/e2e/fakes/kite/books.js";
import { offer, v2Quote } from "@/e2e/fakes/merchant/quotes";
import { eventually, type Live, startLive } from "@/e2e/support/live";
import type { Receipt } from "@/lib/payments/receipts/schema";

type Moment = "quoting" | "reviewing" | "asking" | "neverSent" | "inFlight" | "charged" | "settled";

let live: Live;
const caught = {} as Record<Moment, { id: string; url: string }>;

const becomes = (moment: Moment, wanted: Receipt["status"]) =>
  live.until(caught[moment].id, ({ status }) => status === wanted);
const chargesOf = (moment: Moment) => live.kite.charges(caught[moment].url);
const callsOf = (moment: Moment) =>
  live.kite.calls("session execute").filter(({ argv }) => argv.includes(caught[moment].url));

async function begin(moment: Moment, amount: number, url = live.merchant.quoting(amount), twist?: Twist) {
  const paused = live.kite.books().paused.length;
  if (twist) live.kite.next("session execute", { url, ...twist });
  caught[moment] = { url, id: await live.submit(url, amount) };
  if (twist) await eventually(() => live.kite.books().paused.length > paused);
}

// One crash catches a payment at each moment, because the next start must wait out the dead worker's leases.
beforeAll(async () => {
  live = await startLive({ kite: { activityLags: true } });
  await begin("settled", 0.01);
  await becomes("settled", "approved");
  await begin("asking", 0.02, live.merchant.route({ status: 402 }));
  await live.until(caught.asking.id, ({ approval }) => approval?.approvalUrl);
  await begin("neverSent", 0.03, undefined, { pause: "before", works: false });
  await begin("inFlight", 0.04, undefined, { pause: "before" });
  await begin("charged", 0.05, undefined, { pause: "after" });
  await begin("quoting", 0.06, live.merchant.route("hang", "/slow"));
  await eventually(() => live.merchant.requestsTo(caught.quoting.url).length > 0);
  live.reppo.play({ ending: "ship", reads: Infinity });
  await begin("reviewing", 60);
  await eventually(() => live.reppo.evaluations[0]?.reads);

  await live.server.kill("SIGKILL");
  live.merchant.route(v2Quote([offer(0.06)]), "/slow");
  live.kite.answer(caught.asking.id, "approved");
  live.reppo.finish();
  await live.restart();
});
afterAll(() => live.stop());

test.each(["quoting", "reviewing", "asking", "settled"] as const)(
  "killed while %s, it is paid once",
  async (moment) => {
    const { payment } = await becomes(moment, "approved");
    expect(chargesOf(moment)).toMatchObject([{ txHash: payment?.txHash, payer: payment?.sessionId ?? "allowance" }]);
    expect(callsOf(moment)).toHaveLength(1);
  },
);

test("no second evaluation is bought, and the owner is not asked twice", () => {
  expect([live.reppo.evaluations.length, live.kite.books().requests.length]).toEqual([1, 1]);
});

test.each(["neverSent", "inFlight", "charged"] as const)(
  "killed during the call (%s), it is unknown",
  async (moment) => {
    const { id, payment } = await becomes(moment, "payment_unknown");
    expect(payment).toMatchObject({ state: "unknown", executed: false, errorCode: "interrupted" });
    expect((await live.server.call("POST", `/api/receipts/${id}/resolve`, { answer: "not_paid" })).status).toBe(409);
    expect(callsOf(moment)).toHaveLength(1);
  },
);

test("calls that outlived the server are found in Kite's activity, and the lost one waits for the owner", async () => {
  live.kite.release();
  live.kite.set({ activityLags: false });
  for (const moment of ["inFlight", "charged"] as const) {
    const { payment } = await becomes(moment, "approved");
    expect(chargesOf(moment)).toMatchObject([{ txHash: payment?.txHash }]);
  }
  const { id, status, payment } = await live.receipt(caught.neverSent.id);
  expect([status, chargesOf("neverSent")]).toEqual(["payment_unknown", []]);

  await live.server.call("POST", `/api/receipts/${id}/recheck`, {});
  await becomes("neverSent", "approved");
  expect(chargesOf("neverSent")).toMatchObject([{ key: payment?.idempotencyKey }]);
});

test("Tripwire's books agree with Kite's", async () => {
  const charged = live.kite.charges().reduce((sum, { amount }) => sum + Number(amount), 0);
  expect((await live.server.call("GET", "/api/state")).body.spentUsd).toBeCloseTo(charged, 6);
  expect((await live.server.call("GET", "/api/ledger/verify")).body.ok).toBe(true);
});
