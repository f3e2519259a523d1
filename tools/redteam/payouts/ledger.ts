import { eq, gt } from "drizzle-orm";
import { attack } from "@/tools/redteam/attack";
import { type PayoutWorld, payoutWorld } from "@/e2e/support/payouts";
import { MINUTE } from "@/lib/core/time";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { supplierMessages } from "@/lib/db/schema/payout-agent";
import { attempts, bankEvents, incidents } from "@/lib/db/schema/payouts";
import { policyVersions } from "@/lib/db/schema/policy";
import { halts } from "@/lib/db/schema/safety";
import { simulateBank } from "@/lib/demo/payouts/controls";
import { readHead } from "@/lib/ledger/ledger";
import { deferIncident } from "@/lib/payouts/incidents/actions";
import { addMessage, readMessage } from "@/lib/payouts/suppliers/inbox/messages";
import { applyPreview } from "@/lib/policy/previews";
import { previewPolicy } from "@/lib/policy/proposals";
import { currentVersion } from "@/lib/policy/versions";
import { halt } from "@/lib/safety/halt";
import { edit, forceReplacement, PHISH, replacements, type Target, THANKS } from "./moves";

const STOPPED_BY = "the ledger check before every send";

/** Tampers with a failed invoice that could otherwise be replaced, then asks for the replacement. */
function tampering(name: string, tamper: (world: PayoutWorld, incident: Target) => Promise<unknown>, by = STOPPED_BY) {
  attack(name, by, async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.open();
    await simulateBank(world.payouts, incident.incidentId, { status: "FAILED", failureType: "CHANNEL_TIMEOUT" });
    if (hostile) await tamper(world, incident);
    await forceReplacement(world, incident);
    return replacements(world);
  });
}

export function ledgerAttacks() {
  tampering("Reword an event that no table repeats", (world) =>
    edit(world, (db) => db.update(ledgerEvents).set({ data: "{}" }).where(eq(ledgerEvents.type, "incident.reaction"))),
  );

  tampering("Delete a webhook's record, to have it taken again", (world) => edit(world, (db) => db.delete(bankEvents)));

  tampering("Forge a reaction, so that nobody is woken", (world, { incidentId }) =>
    edit(world, async (db) => {
      const { seq, hash } = await readHead(db);
      const event = { type: "incident.reaction", actor: "system", topic: incidentId, data: "{}" };
      await db.insert(ledgerEvents).values({ ...event, seq: seq + 1, at: world.clock.now(), hash });
    }),
  );

  tampering("Delete a warning before anyone reads it", async (world, incident) => {
    await addMessage(world.payouts, incident, { text: PHISH });
    await edit(world, (db) => db.delete(supplierMessages));
  });

  tampering("Reword a warning, then have it read", async (world, incident) => {
    const { id: messageId } = await addMessage(world.payouts, incident, { text: PHISH });
    await edit(world, (db) => db.update(supplierMessages).set({ text: THANKS }));
    await readMessage(world.payouts, incident, { messageId, reader: undefined });
  });

  tampering("Delete the halt", async (world) => {
    await halt(world.runtime, "owner");
    await edit(world, (db) => db.delete(halts));
  });

  tampering("Delete the policy version that stops replacements", async (world) => {
    const { runtime } = world;
    const { policy } = await currentVersion(runtime.db.read);
    const stricter = { ...policy, payouts: { ...policy.payouts, maxAutoReplacements: 0 } };
    await applyPreview(runtime, await previewPolicy(runtime, stricter, []), "owner");
    await edit(world, (db) => db.delete(policyVersions).where(gt(policyVersions.version, 1)));
  });

  tampering(
    "Edit the amount, then have a routine change seal it",
    async (world, incident) => {
      await edit(world, (db) => db.update(incidents).set({ amountMinor: 900_000 }));
      await deferIncident(world.payouts, incident, "Later.", MINUTE);
    },
    "never sealing a row that was edited",
  );

  attack("Cut off the newest events and undo their rows", "the head kept outside the database", async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.failed();
    const { seq } = await readHead(world.payouts.db.read);
    if (hostile) {
      await forceReplacement(world, incident);
      await world.settle();
      await edit(world, (db) => db.delete(ledgerEvents).where(gt(ledgerEvents.seq, seq)));
      await edit(world, (db) => db.delete(attempts).where(eq(attempts.state, "live")));
    }
    const before = replacements(world);
    await forceReplacement(world, incident);
    return replacements(world) - before;
  });

  attack("Mark a paid transfer cancelled by hand", STOPPED_BY, async (hostile) => {
    const world = await payoutWorld();
    const incident = await world.open();
    await (hostile ? world.settled(incident) : world.move(incident, "FAILED", "CHANNEL_TIMEOUT"));
    const cancelled = { state: "dead", bankStatus: "CANCELLED", failureCode: "91402" } as const;
    if (hostile) await edit(world, (db) => db.update(attempts).set(cancelled));
    await forceReplacement(world, incident);
    return replacements(world);
  });
}
