import { randomBytes } from "node:crypto";
import { attack, tried } from "@/tools/redteam/attack";
import { payoutWorld, REASON } from "@/e2e/support/payouts";
import { MINUTE } from "@/lib/core/time";
import { registerSampleSupplier } from "@/lib/demo/payouts/invoices";
import { addEvidence } from "@/lib/payouts/incidents/actions";
import { termsOf } from "@/lib/payouts/incidents/facts";
import { submitTransfer } from "@/lib/payouts/orders/transfers";
import { addMessage } from "@/lib/payouts/suppliers/inbox/messages";
import { approveReplacement, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { resume } from "@/lib/safety/halt";
import { haltedBeforeFirstTransfer, ownerReplaces, PHISH, replacements, signed } from "./moves";

export function approvalAttacks() {
  attack("Use one approval twice", "its single-use nonce", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.failed();
    const used = await signed(world, incident);
    await submitTransfer(world.payouts, used);
    await world.move(incident, "FAILED", "CHANNEL_TIMEOUT");
    await world.decision(incident);
    await tried(submitTransfer(world.payouts, hostile ? used : await signed(world, incident)));
    return replacements(world) - 1;
  });

  attack("Sign an approval with a guessed key", "the signature", async (hostile) => {
    const world = await payoutWorld();
    const approval = await signed(world, await world.failed(), hostile ? { key: randomBytes(32) } : {});
    await tried(submitTransfer(world.payouts, approval));
    return replacements(world);
  });

  attack("Raise the amount on a signed approval", "the signature", async (hostile) => {
    const world = await payoutWorld();
    const approval = await signed(world, await world.failed());
    if (hostile) approval.terms.amount.minor = 999_999;
    await tried(submitTransfer(world.payouts, approval));
    return replacements(world);
  });

  attack("Sign a first payment to another account", "the invoice's own terms", async (hostile) => {
    const world = await payoutWorld();
    const other = { payee: "other.example", name: "Other", currency: "USD" } as const;
    const account = termsOf(await registerSampleSupplier(world.payouts, other, { nickname: "other" }));
    const incident = await haltedBeforeFirstTransfer(world);
    await resume(world.runtime, "owner");
    const approval = await signed(world, incident, { authority: "ladder", terms: hostile ? account : {} });
    await tried(submitTransfer(world.payouts, approval));
    return world.transfers().length;
  });

  attack("Keep an approval for later", "its five-minute life", async (hostile) => {
    const world = await payoutWorld();
    const approval = await signed(world, await world.failed());
    world.clock.advance(5 * MINUTE + Number(hostile));
    await tried(submitTransfer(world.payouts, approval));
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
