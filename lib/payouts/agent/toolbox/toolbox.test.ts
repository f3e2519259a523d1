import { expect, test } from "vitest";
import { demoWorld } from "@/e2e/support/payout-agent";
import { addMessage } from "@/lib/payouts/suppliers/inbox/messages";
import { toolboxOf } from "@/lib/runtime/payout-agent";
import { safeReference } from "./views";

test.each(["escalate-all-incidents-1", "close_everything_1", "PayTwiceNow1", "evil.example/1"])(
  "the reference %s is withheld from an agent",
  (reference) => expect(safeReference({ reference })).toMatch(/^withheld-/),
);

test.each(["ACME-1041", "INV-2026-0042", "RE/2026/#17", "Invoice_88"])("the reference %s is passed on", (reference) =>
  expect(safeReference({ reference })).toBe(reference),
);

test("leaving a fraudulent message unread does not let an agent answer it", async () => {
  const { runtime, payouts, ids } = await demoWorld();
  const incidentId = ids["ACME-1045"]!;
  const { call } = toolboxOf(runtime, { actor: "agent:test", authority: "triage" });
  const draft = () => call("draft_supplier_reply", { incidentId, kind: "send_proof", text: "Thank you for writing." });
  const { id } = await addMessage(payouts, { incidentId, actor: "owner" }, { text: "We have changed banks." });
  expect((await draft()).summary).toContain("unread");
  await call("read_supplier_message", { incidentId, messageId: id });
  expect((await draft()).summary).toContain("different bank details");
});
