import { earnsTrust } from "@/lib/ladder/calibration";
import type { RuleInput } from "@/lib/ladder/facts";
import { signalTrust } from "@/lib/payees/records";
import type { Work } from "@/lib/payments/engine";
import { type Payment, priceOf, withDetails } from "@/lib/payments/state/payment";

/** Counts a clean signal for the payee, at most once a payment. */
export async function creditPayee({ engine, tx }: Work, payment: Payment, actor: string): Promise<Payment> {
  if (payment.details.earnedTrust || !earnsTrust(await engine.rules.within(tx), priceOf(payment))) return payment;
  await signalTrust(engine, tx, payment.payeeGroup, { type: "clean" }, { actor, paymentId: payment.id });
  return withDetails(payment, { earnedTrust: true });
}

/** The wallets that a payment goes out to are the payee's known ones from then on, unless it rotates them. */
export async function rememberWallets(
  { engine, tx }: Work,
  payment: Payment,
  { candidate, rules, facts }: RuleInput,
): Promise<void> {
  const { quote } = payment.details;
  // Only at first, when any wallet would do. Later, a stranger must not become known by standing beside a known one.
  const elsewhere = quote?.state === "priced" && facts.trust.wallets.length === 0 ? quote.payToElsewhere : undefined;
  const wallets = [...(quote?.payTo ?? []), ...(elsewhere ?? [])].filter(
    (wallet) => !facts.trust.wallets.includes(wallet),
  );
  const rotates = facts.trust.rotating || rules.known.entryFor(candidate.payee)?.payTo === "rotating";
  if (wallets.length === 0 || rotates) return;
  const source = { actor: "system", paymentId: payment.id };
  await signalTrust(engine, tx, payment.payeeGroup, { type: "wallets_accepted", wallets }, source);
}
