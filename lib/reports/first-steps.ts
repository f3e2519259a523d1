import { desc, isNull } from "drizzle-orm";
import { agentKeys } from "@/lib/db/schema/identity";
import { policyVersions } from "@/lib/db/schema/policy";
import type { PaymentEngine } from "@/lib/payments/engine";
import { listPayments } from "@/lib/payments/receipts/search";
import { readWallet } from "./wallet";

/** Whether each step is done. One that this installation does not have is absent. */
export type FirstSteps = Partial<
  Record<"hasRail" | "hasFunds" | "hasPolicy" | "hasAgent" | "hasPaid" | "isLive", boolean>
>;

export async function readFirstSteps(engine: PaymentEngine, keysInSettings: number): Promise<FirstSteps> {
  const db = engine.db.read;
  const [policy, key, paid, { accounts, balanceMicros }] = await Promise.all([
    // Its source alone: reading a large policy whole would cost more than the rest of the page.
    db
      .select({ source: policyVersions.source })
      .from(policyVersions)
      .orderBy(desc(policyVersions.version))
      .limit(1)
      .get(),
    db.select({ id: agentKeys.id }).from(agentKeys).where(isNull(agentKeys.revokedAt)).limit(1).get(),
    listPayments(db, { status: "approved", limit: 1 }),
    readWallet(engine),
  ]);
  const hasPaid = paid.items.length > 0;
  const always = {
    hasPolicy: policy?.source !== "default",
    hasAgent: keysInSettings > 0 || key !== undefined,
    hasPaid,
  };
  if (!engine.live) return { ...always, isLive: false };
  // From its first payment on, a live installation is set up, however it got there.
  if (hasPaid) return {};
  const funds = accounts.length > 0 && { hasFunds: (balanceMicros ?? 0) > 0 };
  return { hasRail: engine.ports.rail !== undefined, ...funds, ...always };
}
