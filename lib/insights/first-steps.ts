import { isNull } from "drizzle-orm";
import { agentKeys } from "@/lib/db/schema/auth";
import type { Firewall } from "@/lib/payments/firewall";
import { listPayments } from "@/lib/payments/search";
import { currentVersion } from "@/lib/policy/versions";

export type FirstSteps = Record<"hasPolicy" | "hasAgent" | "hasPaid" | "isLive", boolean>;

export async function readFirstSteps({ db, live }: Firewall, keysInSettings: number): Promise<FirstSteps> {
  const [{ source }, key, paid] = await Promise.all([
    currentVersion(db.read),
    db.read.select({ id: agentKeys.id }).from(agentKeys).where(isNull(agentKeys.revokedAt)).limit(1).get(),
    listPayments(db.read, { status: "approved", limit: 1 }),
  ]);
  return {
    hasPolicy: source !== "default",
    hasAgent: keysInSettings > 0 || key !== undefined,
    hasPaid: paid.items.length > 0,
    isLive: live,
  };
}
