import { deliverDueAlerts } from "@/lib/alerts/delivery";
import { feedEvents } from "@/lib/alerts/event-feed";
import { MINUTE, SECOND } from "@/lib/core/time";
import { remindOfWaiting } from "@/lib/payments/alerts";
import { indexPayments } from "@/lib/payments/receipts/search-index";
import { trimOldPayments } from "@/lib/payments/state/trim";
import { sweepPayouts } from "@/lib/payouts/incidents/sweep";
import { listenForWakes } from "@/lib/runtime/payout-agent";
import type { Runtime } from "@/lib/runtime/runtime";
import { mirrorHalt } from "@/lib/safety/halt";
import { watchWallet } from "@/lib/wallet/watch";
import type { Chore } from "./background";
import { publishHead, stageDigest } from "./daily-alerts";
import { dropExpired } from "./housekeeping";

/** A long history is worked through over many runs, which leaves most of the time to payments. */
const LONGEST_RUN_MS = SECOND;

/** For a chore that follows the ledger, so that a payment does no work for it. */
function forOneRun({ closing }: Runtime): () => boolean {
  const endsAt = performance.now() + LONGEST_RUN_MS;
  return () => !closing.aborted && performance.now() < endsAt;
}

/** It looks each second whether a round is due, so that the first comes at once and not a period after the start. */
function walletChore(runtime: Runtime): Chore {
  const { walletPollMs } = runtime.config;
  let dueAt = 0;
  async function run(): Promise<void> {
    const now = runtime.clock.now();
    if (now < dueAt || runtime.closing.aborted) return;
    dueAt = now + walletPollMs;
    await watchWallet(runtime, now, walletPollMs);
  }
  return { name: "wallet", everyMs: SECOND, run };
}

export function choresOf(runtime: Runtime): Chore[] {
  const { payouts, config } = runtime;
  const sweeps = payouts && config.payouts.sweepMs !== 0;
  return [
    { name: "alerts", everyMs: SECOND / 4, run: () => deliverDueAlerts(runtime) },
    { name: "event feed", everyMs: SECOND / 4, run: () => feedEvents(runtime) },
    { name: "reminders", everyMs: 10 * SECOND, run: () => remindOfWaiting(runtime) },
    { name: "digest", everyMs: MINUTE, run: () => stageDigest(runtime) },
    { name: "published head", everyMs: MINUTE, run: () => publishHead(runtime) },
    { name: "halt mirror", everyMs: SECOND, run: () => mirrorHalt(runtime) },
    { name: "anchor", everyMs: SECOND, run: async () => runtime.anchor?.advance(runtime.db.read) },
    { name: "housekeeping", everyMs: MINUTE, run: () => dropExpired(runtime) },
    { name: "search index", everyMs: 3 * SECOND, run: () => indexPayments(runtime.db, forOneRun(runtime)) },
    { name: "trimming", everyMs: 10 * SECOND, run: () => trimOldPayments(runtime, forOneRun(runtime)) },
    walletChore(runtime),
    ...(sweeps ? [{ name: "payouts", everyMs: SECOND, run: () => sweepPayouts(payouts) }] : []),
    ...listenForWakes(runtime),
  ];
}
