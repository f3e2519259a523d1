import { expect, test } from "vitest";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import { payoutWorld, REASON } from "@/e2e/support/payouts";
import { enrol, routeCaller, withPasskey } from "@/e2e/support/routes";
import * as board from "./board";
import * as incidents from "./incidents";

async function guarded() {
  const world = await payoutWorld({ env: GUARDED });
  return { ...world, asOwner: routeCaller(world.runtime, { token: TOKENS.owner }) };
}

test("an agent's key reaches no payouts route, and a viewer only reads", async () => {
  const { runtime, open } = await guarded();
  const call = routeCaller(runtime, { id: (await open()).incidentId });
  for (const route of Object.values({ ...board, ...incidents })) {
    const { method, path } = route.spec;
    expect((await call(route)).status, path).toBe(401);
    expect((await call(route, { token: TOKENS.agent })).status, path).toBe(403);
    expect((await call(route, { token: TOKENS.viewer })).status === 403, path).toBe(
      method !== "GET" || route === board.getBeneficiaries,
    );
  }
});

test("a corrected account is registered and paid with the passkey, in two steps", async () => {
  const { asOwner, failed, payouts, liveTransfers, file } = await guarded();
  const incident = await failed("ACCOUNT_CLOSED");
  const id = incident.incidentId;
  const device = await enrol(asOwner);
  const beneficiaryId = await payouts.sandbox?.sampleBeneficiary("corrected", "USD");
  const supplier = {
    payee: `https://${(await file(incident)).incident.payee}/`,
    name: "Paper",
    beneficiaryId,
    currency: "usd",
    method: "local",
  };
  for (const [wrong, path] of [
    [{ currency: "EUR" }, "currency"],
    [{ method: "SWIFT" }, "method"],
    [{ beneficiaryId: "none" }, "beneficiaryId"],
  ] as const) {
    expect((await asOwner(board.postSupplier, { json: { ...supplier, ...wrong } })).body.issues).toMatchObject([
      { path },
    ]);
  }
  expect((await withPasskey(asOwner, device, board.postSupplier, { json: supplier })).status).toBe(201);
  expect(await withPasskey(asOwner, device, incidents.postReplace, { id })).toMatchObject({
    status: 409,
    body: { refusal: "not_allowed" },
  });

  const { fingerprint, warnings } = (await asOwner(incidents.postReviewReplacement, { id })).body;
  expect(warnings.join()).toContain("differ from those last used");
  const approve = (reason: string) =>
    withPasskey(asOwner, device, incidents.postApproveReplacement, { id, json: { fingerprint, reason } });
  expect(await approve("ok")).toMatchObject({ status: 400, body: { refusal: "reason_required" } });
  expect(liveTransfers()).toEqual([]);
  expect((await approve(REASON)).body.decision.recommended).toBe("wait");
  expect(liveTransfers()).toMatchObject([{ beneficiary_id: beneficiaryId }]);
});

test("a write-off takes the passkey", async () => {
  const { asOwner, open, settled, account, transfers } = await guarded();
  const incident = await open();
  const request = { id: incident.incidentId, json: { reason: REASON } };
  await settled(incident);
  account.post(transfers()[0]!.id, "ADJUSTMENT", { minor: -50, currency: "USD" });
  await asOwner(incidents.postClose, { id: request.id });
  const device = await enrol(asOwner);
  expect((await asOwner(incidents.postWriteOff, request)).status).not.toBe(200);
  expect((await withPasskey(asOwner, device, incidents.postWriteOff, request)).body.state).toBe("written_off");
});

test("the owner's invoice is entered once, and the board pages", async () => {
  const { asOwner, settle } = await guarded();
  const enter = (reference: string, amount: string) =>
    asOwner(board.postInvoice, { json: { payee: "werkzeug.example", reference, amount } });
  const statuses = [
    await enter("R-1", "10.00"),
    await enter("r1", "10.00"),
    await enter("R-2", "11.00"),
    await enter("R-3", "1.005"),
  ];
  expect(statuses.map(({ status }) => status)).toEqual([202, 200, 202, 400]);
  await settle();
  const first = (await asOwner(board.getBoard, { query: "?limit=1" })).body;
  const second = (await asOwner(board.getBoard, { query: `?limit=1&cursor=${first.nextCursor}` })).body;
  expect([first.incidents[0].reference, second.incidents[0].reference, second.nextCursor]).toEqual([
    "R-2",
    "R-1",
    null,
  ]);
  expect((await asOwner(incidents.postFund, { id: first.incidents[0].id, json: { amount: 1e6 } })).status).toBe(400);
  expect((await asOwner(incidents.getIncident, { id: "inc_none" })).status).toBe(404);
});

test("where money is real, the demo and the simulator's controls are refused", async () => {
  const { asOwner, open, payouts } = await guarded();
  const id = (await open()).incidentId;
  payouts.sandbox = undefined;
  expect((await asOwner(board.postDemoIncidents)).status).toBe(403);
  expect((await asOwner(incidents.postSimulate, { id, json: { status: "PAID" } })).status).toBe(403);
});
