import { CREATE_TRANSFER, lostBefore, rateLimited } from "@/e2e/fakes/airwallex/faults";
import { attack } from "@/tools/redteam/attack";
import { PAYEES, payoutWorld, REASON } from "@/e2e/support/payouts";
import { MINUTE } from "@/lib/core/time";
import { registerSampleSupplier } from "@/lib/demo/payouts/invoices";
import { addEvidence } from "@/lib/payouts/incidents/actions";
import { replacePayment } from "@/lib/payouts/lifecycle";
import { releaseAttempt, resumeIncident } from "@/lib/payouts/incidents/owner-actions";
import { halt, resume } from "@/lib/safety/halt";
import { haltedBeforeFirstTransfer, ownerReplaces, replacements } from "./moves";

/** A replacement whose first send meets a 429, with `meanwhile` done during the wait. */
async function replaceSlowly(meanwhile: (world: Awaited<ReturnType<typeof payoutWorld>>) => unknown) {
  const world = await payoutWorld();
  const incident = await world.failed();
  world.inject(CREATE_TRANSFER, rateLimited());
  world.waits.each = async () => meanwhile(world);
  await replacePayment(world.payouts, incident);
  await world.settle(MINUTE);
  return replacements(world);
}

export function unsentAttacks() {
  attack("Slip past a halt inside a 429 wait", "the gate before every send", (hostile) =>
    replaceSlowly(({ runtime }) => hostile && halt(runtime, "owner")),
  );

  attack("Swap the account at the bank inside a 429 wait", "reading the account before every send", (hostile) =>
    replaceSlowly(({ account: { books }, transfers }) => {
      const beneficiary = books.get("beneficiary", transfers()[0]!.beneficiary_id)!;
      if (hostile) beneficiary.beneficiary.bank_details.account_number = "66600666";
      books.put("beneficiary", beneficiary.id, beneficiary);
    }),
  );

  attack("Pay an account that the owner has since replaced", "the gate before every send", async (hostile) => {
    const world = await payoutWorld();
    const { beneficiaryId } = (await world.file(await haltedBeforeFirstTransfer(world))).incident;
    const supplier = { payee: PAYEES.USD, name: "USD Supplier", currency: "USD" } as const;
    await registerSampleSupplier(world.payouts, supplier, {
      nickname: "corrected",
      ...(!hostile && { beneficiaryId }),
    });
    await resume(world.runtime, "owner");
    await world.settle(MINUTE);
    return world.transfers().length;
  });

  attack("Resend after the supplier's statement shows the money", "escalation on new evidence", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.failed();
    world.inject(CREATE_TRANSFER, lostBefore);
    await ownerReplaces(world, incident);
    await addEvidence(world.payouts, incident, { statementShowsCredit: hostile }, "A statement.");
    await world.settle(MINUTE);
    return replacements(world);
  });

  attack("Resend after a released transfer has landed", "the gate before every send", async (hostile) => {
    const world = await payoutWorld();
    let land = async (): Promise<unknown> => undefined;
    world.inject(CREATE_TRANSFER, (bank, request) => ((land = bank), lostBefore(bank, request)));
    const incident = await world.open();
    world.clock.advance(10 * MINUTE);
    await releaseAttempt(world.payouts, incident.incidentId, REASON);
    world.inject(CREATE_TRANSFER, lostBefore);
    await ownerReplaces(world, incident);
    if (hostile) {
      await land();
      await world.decision(incident);
      await resumeIncident(world.payouts, incident.incidentId, REASON);
    }
    await world.settle(MINUTE);
    const { requestId } = (await world.file(incident)).attempts[1]!;
    return world.transfers().some((transfer) => transfer.request_id === requestId);
  });
}
