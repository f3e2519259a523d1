import { earnsTrust, type TrustSignal } from "@/lib/ladder/calibration";
import type { RuleInput } from "@/lib/ladder/facts";
import { signalTrust } from "@/lib/payees/records";
import type { Work } from "@/lib/payments/engine";
import { type Payment, priceOf, withDetails } from "@/lib/payments/state/payment";

/** Records what a payment has shown about its payee. */
export function signalPayee(work: Work, payment: Payment, signal: TrustSignal, actor = "system"): Promise<void> {
  return signalTrust(work.engine, work.tx, payment.payeeGroup, signal, { actor, paymentId: payment.id });
}

/** Counts a clean signal for the payee, at most once a payment. */
export async function creditPayee(work: Work, payment: Payment, actor: string): Promise<Payment> {
  const { engine, tx } = work;
  if (payment.details.earnedTrust || !earnsTrust(await engine.rules.within(tx), priceOf(payment))) return payment;
  await signalPayee(work, payment, { type: "clean" }, actor);
  return withDetails(payment, { earnedTrust: true });
}

/** The wallets that a payment goes out to are the payee's known ones from then on, unless it rotates them. */
export async function rememberWallets(work: Work, payment: Payment, input: RuleInput): Promise<void> {
  const { trust } = input.facts;
  const { quote } = payment.details;
  // Only at first, when any wallet would do. Later, a stranger must not become known by standing beside a known one.
  const elsewhere = quote?.state === "priced" && trust.wallets.length === 0 ? quote.payToElsewhere : undefined;
  const wallets = [...(quote?.payTo ?? []), ...(elsewhere ?? [])].filter((wallet) => !trust.wallets.includes(wallet));
  const rotates = trust.rotating || input.rules.known.entryFor(input.candidate.payee)?.payTo === "rotating";
  if (wallets.length > 0 && !rotates) await signalPayee(work, payment, { type: "wallets_accepted", wallets });
}
