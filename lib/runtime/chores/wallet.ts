import { SECOND } from "@/lib/core/time";
import type { PaymentEngine } from "@/lib/payments/engine";
import { watchWallet } from "@/lib/wallet/watch";
import type { Chore } from "./background";

/** It looks each second whether a round is due, so that the first comes at once and not a period after the start. */
export function walletChore(engine: PaymentEngine, pollMs: number): Chore {
  let dueAt = 0;
  async function run(): Promise<void> {
    const now = engine.clock.now();
    if (now < dueAt || engine.closing.aborted) return;
    dueAt = now + pollMs;
    await watchWallet(engine, now, pollMs);
  }
  return { name: "wallet", everyMs: SECOND, run };
}
