import { desc, isNull } from "drizzle-orm";
import { agentKeys } from "@/lib/db/schema/identity";
import { policyVersions } from "@/lib/db/schema/policy";
import type { PaymentEngine } from "@/lib/payments/engine";
import { listPayments } from "@/lib/payments/receipts/search";

export type FirstSteps = Record<"hasPolicy" | "hasAgent" | "hasPaid" | "isLive", boolean>;

export async function readFirstSteps({ db, live }: PaymentEngine, keysInSettings: number): Promise<FirstSteps> {
  const [policy, key, paid] = await Promise.all([
    db.read
      .select({ source: policyVersions.source })
      .from(policyVersions)
      .orderBy(desc(policyVersions.version))
      .limit(1)
      .get(),
    db.read.select({ id: agentKeys.id }).from(agentKeys).where(isNull(agentKeys.revokedAt)).limit(1).get(),
    listPayments(db.read, { status: "approved", limit: 1 }),
  ]);
  return {
    hasPolicy: policy?.source !== "default",
    hasAgent: keysInSettings > 0 || key !== undefined,
    hasPaid: paid.items.length > 0,
    isLive: live,
  };
}
