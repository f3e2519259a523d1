import { usd } from "@/lib/core/money/usd";
import type { CheckSubject } from "@/lib/payments/ports";

export function checkSubject(changes: Partial<CheckSubject> = {}): CheckSubject {
  return {
    paymentId: "pi_test",
    agentId: "ops-agent",
    task: "Keep the site hosted",
    taskFrom: "agent",
    payee: "cloudhost.example",
    payeeName: "CloudHost",
    amountMicros: usd(24),
    category: "hosting",
    purpose: "Hosting for March",
    listed: true,
    history: { paidCount: 3, medianMicros: usd(22), largestMicros: usd(25) },
    allowedPurchases: [],
    flags: [],
    ...changes,
  };
}
