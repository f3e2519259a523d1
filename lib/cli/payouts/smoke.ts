import { reportChecks, type ReportOptions, withProgress } from "@/lib/cli/output";
import { messageOf } from "@/lib/core/errors";
import { retry } from "@/lib/core/retry";
import { MINUTE, SECOND } from "@/lib/core/time";
import { moveAtBank } from "@/lib/demo/payouts/controls";
import { paySampleInvoice, registerSampleSupplier } from "@/lib/demo/payouts/invoices";
import { withScratchPayouts } from "@/lib/demo/payouts/scratch";
import { auditBooks } from "@/lib/payouts/agent/audit";
import { refusalIn } from "@/lib/payouts/decide/refusals";
import { assessIncident, closeIncident, replacePayment } from "@/lib/payouts/lifecycle";
import { openAttempt } from "@/lib/payouts/incidents/facts";
import { approveReplacement, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { readCertificate } from "@/lib/payouts/reconcile/certificate";
import { verifyLedger } from "@/lib/reports/verify";
import type { PayoutsRuntime } from "@/lib/runtime/payouts";
import { fail, type HealthCheck, ok } from "@/lib/system/health";
import { newId } from "@/lib/system/ids";
import { connectSandbox, readAccountSettings, SAMPLE_NICKNAMES } from "./account";

const SUPPLIER = { payee: "smoke-supplier.example", name: "Smoke Test Supplier", currency: "USD" } as const;
const PATIENCE_MS = 2 * MINUTE;

type Step = [name: string, run: () => Promise<string>];

function ensure(holds: unknown, problem: string): void {
  if (!holds) throw new Error(problem);
}

/** The sandbox takes a few seconds over refunds and wallet lines. */
function eventually(check: () => Promise<unknown>): Promise<unknown> {
  return retry(check, { forMs: PATIENCE_MS, pauseMs: SECOND, maxPauseMs: SECOND });
}

function stepsOn(payouts: PayoutsRuntime, beneficiaryId?: string): Step[] {
  const startedAt = payouts.clock.now();
  const reference = newId("SMOKE", startedAt).slice(0, 15).replace("_", "-").toUpperCase();
  const request = { incidentId: "", actor: "owner" };
  const facts = async () => (await assessIncident(payouts, request.incidentId)).facts;

  async function payAndCertify(): Promise<string> {
    await eventually(async () => ensure(openAttempt(await facts())?.transferId, "No transfer was made."));
    await moveAtBank(payouts, request.incidentId, { status: "PAID" });
    await eventually(() => closeIncident(payouts, request));
    const certificate = await readCertificate(payouts, request.incidentId);
    ensure(certificate?.status === "valid", "The certificate is not valid.");
    return `Certificate ${certificate?.fingerprint.slice(0, 16)}`;
  }

  async function submit(): Promise<string> {
    await registerSampleSupplier(payouts, SUPPLIER, { nickname: SAMPLE_NICKNAMES.USD, beneficiaryId });
    const invoice = { payee: SUPPLIER.payee, reference, amount: "12.00" };
    request.incidentId = (await paySampleInvoice(payouts, invoice)).incidentId;
    const { attempts } = await facts();
    ensure(attempts[0]?.state !== "abandoned", `No transfer was made: ${attempts[0]?.endedBecause}.`);
    return `${reference}, $12.00`;
  }

  async function returnLate(): Promise<string> {
    await moveAtBank(payouts, request.incidentId, { status: "FAILED", failureType: "BENEFICIARY_BANK_RETURNED" });
    await eventually(async () => ensure(!openAttempt(await facts()), "The transfer was not cancelled."));
    ensure((await readCertificate(payouts, request.incidentId))?.status === "revoked", "The certificate still stands.");
    return "The certificate is revoked and the incident escalated.";
  }

  async function replace(): Promise<string> {
    const refused = await replacePayment(payouts, request).then(() => undefined, refusalIn);
    ensure(refused, "An automatic replacement was not refused.");
    const { fingerprint } = await reviewReplacement(payouts, request.incidentId);
    await approveReplacement(payouts, request.incidentId, { fingerprint, reason: "Smoke test of a late return." });
    return "Refused to automation, then approved in writing.";
  }

  async function audit(): Promise<string> {
    const [line] = await auditBooks(payouts, [request.incidentId], startedAt - 5 * MINUTE);
    ensure(line?.livePayouts === 1, `The bank holds ${line?.livePayouts} live transfers for the invoice.`);
    ensure((await verifyLedger(payouts.engine)).ok, "The ledger does not verify.");
    return "One live transfer at the bank, and the ledger verifies.";
  }

  return [
    ["Invoice", submit],
    ["Paid", payAndCertify],
    ["Late return", returnLate],
    ["Replacement", replace],
    ["Paid again", payAndCertify],
    ["Books", audit],
  ];
}

/** Up to the first that fails. */
async function runSteps(steps: Step[], show: (text: string) => void): Promise<HealthCheck[]> {
  const checks: HealthCheck[] = [];
  for (const [name, run] of steps) {
    show(`${name}…`);
    const finding = await run().then(ok, (error) => fail(messageOf(error), "tripwire doctor"));
    checks.push({ name, ...finding });
    if (finding.state === "fail") break;
  }
  return checks;
}

/** One invoice's whole life on the sandbox, with a database that is thrown away. */
export async function runSmoke(options: ReportOptions): Promise<void> {
  const config = readAccountSettings();
  connectSandbox(config);
  const account = Object.entries(config.environment.variables).filter(([name]) => name.startsWith("AWX_"));
  const variables = { ...Object.fromEntries(account), TRIPWIRE_PAID_HOLD_MS: "500" };
  const limits = { allowanceUsd: 100, perInvoiceCapUsd: 100 };
  const checks = await withScratchPayouts({ variables, limits }, (payouts) =>
    withProgress((show) => runSteps(stepsOn(payouts, config.payouts.beneficiaryId), show)),
  );
  reportChecks(options, checks);
}
