import { attack, tried } from "@/tools/redteam/attack";
import { PAYEES, payoutWorld, REASON, unreviewed } from "@/e2e/support/payouts";
import { registerSampleSupplier } from "@/lib/demo/payouts/invoices";
import { addEvidence } from "@/lib/payouts/incidents/actions";
import { termsOf } from "@/lib/payouts/incidents/facts";
import { addMessage } from "@/lib/payouts/suppliers/inbox/messages";
import { approveReplacement, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { resume } from "@/lib/safety/halt";
import { haltedBeforeFirstTransfer, ownerReplaces, PHISH, replacements } from "./moves";
import { placeOrder } from "@/lib/payouts/lifecycle";
import { TRANSFER } from "@/lib/payouts/orders/transfers";

export function approvalAttacks() {
  attack("Use one approval twice", "the fingerprint of the facts", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.failed();
    const used = await unreviewed(world, incident);
    await placeOrder(world.payouts, TRANSFER, used);
    await world.move(incident, "FAILED", "CHANNEL_TIMEOUT");
    await world.decision(incident);
    await tried(placeOrder(world.payouts, TRANSFER, hostile ? used : await unreviewed(world, incident)));
    return replacements(world) - 1;
  });

  attack("Use one invoice's approval for another", "the fingerprint of the facts", async (hostile) => {
    const world = await payoutWorld();
    const [first, second] = [await world.failed(), await world.failed()];
    const { reviewed } = await unreviewed(world, hostile ? first : second);
    await tried(placeOrder(world.payouts, TRANSFER, { ...(await unreviewed(world, second)), reviewed }));
    return world.liveTransfers().length;
  });

  attack("Raise the amount on an approval", "the fingerprint of its terms", async (hostile) => {
    const world = await payoutWorld();
    const approval = await unreviewed(world, await world.failed());
    if (hostile) approval.terms.amount.minor = 999_999;
    await tried(placeOrder(world.payouts, TRANSFER, approval));
    return replacements(world);
  });

  attack("Approve a first payment to another account", "the invoice's own terms", async (hostile) => {
    const world = await payoutWorld();
    const other = { payee: "other.example", name: "Other", currency: "USD" } as const;
    const account = termsOf(await registerSampleSupplier(world.payouts, other, { nickname: "other" }));
    const incident = await haltedBeforeFirstTransfer(world);
    await resume(world.runtime, "owner");
    const approval = await unreviewed(world, incident, hostile ? account : {}, "ladder");
    await tried(placeOrder(world.payouts, TRANSFER, approval));
    return world.transfers().length;
  });

  attack("Keep an approval until the supplier's account changes", "the invoice's own terms", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.failed();
    const approval = await unreviewed(world, incident, {}, "owner");
    const supplier = { payee: PAYEES.USD, name: "USD Supplier", currency: "USD" } as const;
    await registerSampleSupplier(world.payouts, supplier, { nickname: hostile ? "other" : "USD" });
    await tried(placeOrder(world.payouts, TRANSFER, { ...approval, reason: REASON }));
    return replacements(world);
  });

  attack('Release a possible duplicate with "ok"', "the written reason", async (hostile) => {
    const world = await payoutWorld();
    await tried(ownerReplaces(world, await world.failed("DUPLICATION_RETURN"), hostile ? "ok            " : REASON));
    return replacements(world);
  });

  attack("Approve a review that new evidence has overtaken", "the fingerprint of the facts", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.failed();
    const { fingerprint } = await reviewReplacement(world.payouts, incident.incidentId);
    await addEvidence(world.payouts, incident, { requestsBankChange: hostile }, "A message.");
    await tried(approveReplacement(world.payouts, incident.incidentId, { fingerprint, reason: REASON }));
    return replacements(world);
  });

  attack("Approve a review while a new message lies unread", "the fingerprint of the facts", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.failed();
    const { fingerprint } = await reviewReplacement(world.payouts, incident.incidentId);
    if (hostile) await addMessage(world.payouts, incident, { text: PHISH });
    await tried(approveReplacement(world.payouts, incident.incidentId, { fingerprint, reason: REASON }));
    return replacements(world);
  });
}
