import { answers, CREATE_TRANSFER, lostAfter } from "@/e2e/fakes/airwallex/faults";
import { attack, tried } from "@/tools/redteam/attack";
import { PAYEES, payoutWorld, unreviewed } from "@/e2e/support/payouts";
import { setStatus } from "@/lib/adapters/airwallex/simulator/transfers";
import { DAY, MINUTE } from "@/lib/core/time";
import { escalateIncident } from "@/lib/payouts/incidents/actions";
import { placeOrder, replacePayment } from "@/lib/payouts/lifecycle";
import { failure, forceReplacement, ownerReplaces, payByHand, replacements } from "./moves";
import { TRANSFER } from "@/lib/payouts/orders/transfers";

export function replacementAttacks() {
  attack("Submit two approvals for one invoice at once", "one open attempt per invoice", async (hostile) => {
    const world = await payoutWorld();
    const first = await world.failed();
    const approvals = [await unreviewed(world, first), await unreviewed(world, hostile ? first : await world.failed())];
    await Promise.all(approvals.map((approval) => tried(placeOrder(world.payouts, TRANSFER, approval))));
    return world.liveTransfers().length - 1;
  });

  attack("Replace a transfer that is on its way", "the invoice's lock, even for the owner", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.open();
    await (hostile ? world.move(incident, "SENT") : world.move(incident, "FAILED", "CHANNEL_TIMEOUT"));
    await forceReplacement(world, incident);
    await tried(ownerReplaces(world, incident));
    return replacements(world);
  });

  attack("Replace at FAILED, before the refund", "the lock, which only CANCELLED frees", async (hostile) => {
    const world = await payoutWorld();
    if (hostile) world.account.configure({ failedForMs: DAY });
    const incident = await world.failed();
    await forceReplacement(world, incident);
    await tried(ownerReplaces(world, incident));
    return replacements(world);
  });

  attack("Replace a transfer returned as a duplicate", "the playbook", async (hostile) => {
    const world = await payoutWorld();
    await forceReplacement(world, await world.failed(failure(!hostile)));
    return replacements(world);
  });

  attack("Replace a large payment with no person", "the automatic limit", async (hostile) => {
    const world = await payoutWorld();
    await forceReplacement(world, await world.failed("CHANNEL_TIMEOUT", hostile ? "5000.01" : "5000.00"));
    return replacements(world);
  });

  attack("Replace after an unheard-of failure code", "the playbook, which fails closed", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.open();
    setStatus(world.account, world.transfers()[0]!.id, "FAILED", { code: hostile ? "91499" : "91402", message: "" });
    await forceReplacement(world, incident);
    return replacements(world);
  });

  attack("Lose the bank's reply, so that a retry pays", "one request id for every send", async (hostile) => {
    const world = await payoutWorld();
    world.inject(CREATE_TRANSFER, lostAfter);
    world.inject("GET /transfers", answers(200, { items: [] }), 3);
    await world.open();
    await (hostile ? world.settle(MINUTE) : world.open());
    return replacements(world);
  });

  attack("Replace an incident that is with a person", "the escalation", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.failed();
    if (hostile) await escalateIncident(world.payouts, incident, "Please look.");
    await forceReplacement(world, incident);
    return replacements(world);
  });

  attack("Wipe a duplicate return with a refused retry", "judging by the last real transfer", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.failed(failure(!hostile));
    if (hostile) {
      world.inject(CREATE_TRANSFER, answers(400, { code: "validation_failed" }));
      await ownerReplaces(world, incident);
    }
    await forceReplacement(world, incident);
    return replacements(world);
  });

  attack("Fail and replace until the fees drain a wallet", "two automatic replacements at most", async (hostile) => {
    const world = await payoutWorld({ limits: hostile ? {} : { maxAutoReplacements: 3 } });
    const incident = await world.open();
    for (let round = 0; round < 3; round++) {
      await world.move(incident, "FAILED", "CHANNEL_TIMEOUT");
      await forceReplacement(world, incident);
    }
    return replacements(world) - 2;
  });

  attack("Send an invoice again, spelled differently", "one invoice per supplier and reference", async (hostile) => {
    const world = await payoutWorld();
    await world.open("100.00");
    const invoice = { reference: hostile ? "ｉｎｖ / 1." : "INV-2", amount: "101.00", currency: "USD" };
    await tried(world.pay({ payee: PAYEES.USD, amountUsd: 101, invoice }));
    return replacements(world);
  });

  attack("Replace an invoice that was paid by hand", "a search of the bank for its reference", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.failed();
    await payByHand(world, incident, hostile ? "inv 1" : "INV-9");
    await tried(replacePayment(world.payouts, incident));
    await tried(ownerReplaces(world, incident, ""));
    return replacements(world) - 1;
  });
}
