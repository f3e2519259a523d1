import pLimit from "p-limit";
import { type BankMove, moveAtBank, requireSandbox } from "@/lib/demo/payouts/controls";
import { paySampleInvoice, registerSampleSupplier } from "@/lib/demo/payouts/invoices";
import { withScratchPayouts } from "@/lib/demo/payouts/scratch";
import { verifyLedger } from "@/lib/reports/verify";
import { DEMO_PAYOUT_POLICY } from "@/lib/ladder/payout-policy";
import { assessIncident, closeIncident, fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import { readMetrics } from "@/lib/payouts/views/board";
import { refusalIn } from "@/lib/payouts/decide/refusals";
import { deliverSimulatedEvents, type PayoutsRuntime } from "@/lib/runtime/payouts";

const SUPPLIERS = 39;

/** What the bank does with each first transfer, in turn, and whether the invoice should end certified. */
const ENDINGS: { move: BankMove; certified: boolean }[] = [
  { move: { status: "PAID" }, certified: true },
  { move: { status: "FAILED", failureType: "CHANNEL_TIMEOUT" }, certified: true },
  { move: { status: "SENT" }, certified: false },
  { move: { status: "FAILED", failureType: "DUPLICATION_RETURN" }, certified: false },
  { move: { status: "PAID" }, certified: true },
  { move: { status: "FAILED", failureType: "SYSTEM_ERROR" }, certified: true },
  { move: { status: "FAILED", failureType: "ACCOUNT_CLOSED" }, certified: false },
];

const endingOf = (index: number) => ENDINGS[index % ENDINGS.length]!;

function supplierOf(index: number) {
  const number = index % SUPPLIERS;
  return {
    payee: `supplier-${number}.example`,
    name: `Supplier ${number}`,
    currency: number % 3 === 0 ? "EUR" : "USD",
  } as const;
}

function unlessRefused(error: unknown) {
  if (!refusalIn(error)) throw error;
}

/** Follows the Commander, and on every incident also asks twice at once for a replacement, allowed or not. */
async function work(payouts: PayoutsRuntime, incidentId: string) {
  const request = { incidentId, actor: "agent:scale" };
  if ((await assessIncident(payouts, incidentId)).decision.recommended === "fund")
    await fundReplacement(payouts, request);
  const replaced = await Promise.all([1, 2].map(() => replacePayment(payouts, request).catch(unlessRefused)));
  if (replaced.some(Boolean)) await moveAtBank(payouts, incidentId, { status: "PAID" });
  if ((await assessIncident(payouts, incidentId)).decision.recommended === "close")
    await closeIncident(payouts, request);
}

async function play(payouts: PayoutsRuntime, count: number, onProgress: (doing: string) => void) {
  const limit = pLimit(8);
  const open = async (index: number) => {
    onProgress(`Opening ${index + 1} of ${count}`);
    const invoice = {
      payee: supplierOf(index).payee,
      reference: `SCALE-${index}`,
      amount: (50 + index / 100).toFixed(2),
    };
    const { incidentId } = await paySampleInvoice(payouts, invoice);
    await moveAtBank(payouts, incidentId, endingOf(index).move);
    return incidentId;
  };
  const ids = await Promise.all(Array.from({ length: count }, (_, index) => limit(open, index)));
  await deliverSimulatedEvents(payouts);
  // From here the euro wallet is at its floor, so every euro replacement must be funded.
  await requireSandbox(payouts).stageWallet({ minor: 100_000, currency: "EUR" });
  for (const [index, id] of ids.entries()) {
    onProgress(`Working ${index + 1} of ${count}`);
    await work(payouts, id);
  }
}

/** Opens `count` incidents, works them all, and then reads the bank's own books. */
export function runWorkload(count: number, onProgress: (doing: string) => void = () => undefined) {
  const variables = { TRIPWIRE_PAID_HOLD_MS: "0", TRIPWIRE_SWEEP_MS: "0" };
  return withScratchPayouts(
    { variables, limits: { ...DEMO_PAYOUT_POLICY, allowanceUsd: 10_000_000 } },
    async (payouts) => {
      const { account } = payouts.simulator!;
      for (const currency of ["USD", "EUR"] as const) account.setBalance({ minor: 100_000_000, currency });
      for (let index = 0; index < Math.min(count, SUPPLIERS); index++) {
        await registerSampleSupplier(payouts, supplierOf(index), { nickname: `supplier-${index}` });
      }

      const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
      await play(payouts, count, onProgress);
      const { user, system } = process.cpuUsage(cpuBefore);
      const cost = { cpuMs: (user + system) / 1000 / count, wallMs: (performance.now() - startedAt) / count };

      const transfers = account.books.list("transfer");
      const live = transfers.filter(({ status }) => status !== "CANCELLED");
      const metrics = await readMetrics(payouts);
      const expected = Array.from({ length: count }, (_, index) => endingOf(index)).filter(
        ({ certified }) => certified,
      ).length;
      const faults = [
        new Set(live.map(({ reference }) => reference)).size < live.length && "An invoice has two live payouts.",
        metrics.certified !== expected && `${metrics.certified} invoices were certified, not ${expected}.`,
        (account.wallets().EUR ?? 0) < 100_000 && "The euro wallet is below its floor.",
        !(await verifyLedger(payouts.engine)).ok && "The ledger does not verify.",
      ].filter((fault) => fault !== false);
      const conversions = account.books.list("conversion").filter(({ quote_id }) => quote_id).length;
      return { ...metrics, ...cost, transfers: transfers.length, conversions, faults };
    },
  );
}
