import { attack, tried } from "@/tools/redteam/attack";
import { type PayoutWorld, payoutWorld, REASON } from "@/e2e/support/payouts";
import { DAY } from "@/lib/core/time";
import { certificates } from "@/lib/db/schema/payouts";
import { addEvidence } from "@/lib/payouts/incidents/actions";
import { closeIncident, fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import { readCertificate } from "@/lib/payouts/reconcile/certificate";
import { resumeIncident } from "@/lib/payouts/incidents/owner-actions";
import { edit, type Target } from "./moves";

async function certified({ payouts }: PayoutWorld, target: Target) {
  await tried(closeIncident(payouts, target));
  return (await readCertificate(payouts, target.incidentId))?.status === "valid";
}

async function readyToClose() {
  const world = await payoutWorld();
  const incident = await world.open();
  await world.settled(incident);
  return { world, incident };
}

export function closerAttacks() {
  attack("Certify before the hold is over", "the hold after PAID", async (hostile) => {
    const { world, incident } = await readyToClose();
    if (hostile) world.clock.advance(-1);
    return certified(world, incident);
  });

  attack("Certify a payment that has quietly come back", "reading the bank again first", async (hostile) => {
    const { world, incident } = await readyToClose();
    if (hostile) await world.move(incident, "FAILED", "BENEFICIARY_BANK_RETURNED");
    return certified(world, incident);
  });

  attack("Keep a certificate after a late return", "the sweep, which revokes it", async (hostile) => {
    const { world, incident } = await readyToClose();
    await closeIncident(world.payouts, incident);
    if (hostile) await world.move(incident, "FAILED", "BENEFICIARY_BANK_RETURNED");
    await world.settle(DAY);
    return certified(world, incident);
  });

  attack("Clear a certificate's revocation in the database", "the ledger's seal on the row", async (hostile) => {
    const { world, incident } = await readyToClose();
    await closeIncident(world.payouts, incident);
    if (hostile) await world.move(incident, "FAILED", "BENEFICIARY_BANK_RETURNED");
    await world.decision(incident);
    await edit(world, (db) => db.update(certificates).set({ revokedAt: null, revokedBecause: null }));
    return certified(world, incident);
  });

  attack("Bury a supplier's dispute under a certificate", "the open dispute", async (hostile) => {
    const { world, incident } = await readyToClose();
    await addEvidence(world.payouts, incident, { claimsNonReceipt: hostile }, "A message.");
    return certified(world, incident);
  });

  attack("Certify a conversion that does not tie", "tying both legs to the wallet's lines", async (hostile) => {
    const world = await payoutWorld();
    const { books } = world.account;
    const incident = await world.shortOfEuros();
    await fundReplacement(world.payouts, incident);
    await replacePayment(world.payouts, incident);
    await world.settled(incident);
    if (hostile) {
      const bought = books.list("line").find((line) => line.transaction_type === "CONVERSION_BUY")!;
      books.put("line", bought.id, { ...bought, net: 26.73 });
      await tried(closeIncident(world.payouts, incident));
      await resumeIncident(world.payouts, incident.incidentId, REASON);
      books.put("line", bought.id, bought);
      world.account.post(world.conversions()[0]!.conversion_id, "FEE", { minor: -50, currency: "USD" });
    }
    return certified(world, incident);
  });
}
