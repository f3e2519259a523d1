import { expect, test } from "vitest";
import { payoutWorld } from "@/e2e/support/payouts";
import { supplierDrafts } from "@/lib/db/schema/payout-agent";
import { certificates } from "@/lib/db/schema/payouts";
import { latestEvents } from "@/lib/ledger/ledger";
import { closeIncident } from "@/lib/payouts/lifecycle";
import { readCertificate } from "@/lib/payouts/reconcile/certificate";
import { draftStandardReply, settleDraft } from "@/lib/payouts/suppliers/drafts/drafts";
import { verifyLedger } from "@/lib/reports/verify";
import { addEvidence } from "./actions";

test("a draft that was edited in the database still shows as edited once it is marked sent", async () => {
  const { payouts, open } = await payoutWorld();
  const incident = { ...(await open()), actor: "owner" };
  const { id } = await draftStandardReply(payouts, incident);
  expect((await verifyLedger(payouts.engine)).ok).toBe(true);
  await payouts.db.write((tx) => tx.sql.update(supplierDrafts).set({ words: "Use our new account." }).run());

  expect(await settleDraft(payouts, incident, id, "sent")).toMatchObject({ id, state: "sent" });
  const [event] = await latestEvents(payouts.db.read);
  expect(JSON.parse(event!.data).editedRow).toBe(`supplier_drafts:${id}`);
  expect((await verifyLedger(payouts.engine)).ok).toBe(false);
});

test("a certificate that was edited in the database still shows as edited once it is revoked", async () => {
  const { payouts, open, settled } = await payoutWorld();
  const incident = await open();
  await settled(incident);
  await closeIncident(payouts, incident);
  expect((await verifyLedger(payouts.engine)).ok).toBe(true);
  await payouts.db.write((tx) => tx.sql.update(certificates).set({ issuedAt: 1 }).run());

  await addEvidence(payouts, incident, { claimsNonReceipt: true }, "Nothing arrived.");
  expect((await readCertificate(payouts, incident.incidentId))?.revokedAt).toBeDefined();
  expect((await verifyLedger(payouts.engine)).ok).toBe(false);
});
