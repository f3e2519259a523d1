import { TripwireError } from "@/lib/core/errors";
import { toUsd } from "@/lib/core/money/usd";
import { isoTime, type Span } from "@/lib/core/time";
import type { Total } from "@/lib/ladder/limits";
import { readHead } from "@/lib/ledger/ledger";
import { formatHead } from "@/lib/ledger/anchor";
import type { Certificate } from "@/lib/payouts/reconcile/certificate";
import { readStatement } from "@/lib/reports/statement";
import type { Ranking } from "@/lib/reports/sums";
import { type Proof, type Prover, signProof } from "./sign";

const inUsd = ({ micros, count }: Total): object => ({ amountUsd: toUsd(micros), count });
const linesOf = ({ top }: Pick<Ranking, "top">): object[] => top.map((share) => ({ name: share.key, ...inUsd(share) }));

export async function proveStatement(prover: Prover, month: Span): Promise<Proof> {
  const { read } = prover.db;
  const statement = await readStatement(read, month);
  const { byPayee, byAgent, byCategory, byTag, wallet, fees, bankFeeMicros, unresolved } = statement;
  return signProof(prover, "statement", {
    month: isoTime(month.startsAt).slice(0, 7),
    isOver: month.endsAt <= prover.clock.now(),
    paid: inUsd(byAgent.total),
    checks: inUsd(fees.total),
    bankFeesUsd: toUsd(bankFeeMicros),
    unresolved: inUsd(unresolved),
    byPayee: linesOf(byPayee),
    byAgent: linesOf(byAgent),
    byCategory: linesOf(byCategory),
    byTag: Object.fromEntries(byTag.map((tag) => [tag.name, linesOf(tag)])),
    wallet: wallet && {
      openingUsd: toUsd(wallet.openingMicros),
      moved: Object.fromEntries(Object.entries(wallet.moved).map(([kind, total]) => [kind, inUsd(total)])),
      closingUsd: toUsd(wallet.closingMicros),
      ties: wallet.ties,
    },
    ledger: await readHead(read),
  });
}

export function proveCertificate(prover: Prover, { id, status, body, revokedAt }: Certificate): Promise<Proof> {
  if (status === "altered") {
    const problem = "This certificate was changed outside Tripwire, so it is not signed.";
    throw new TripwireError("wrong_state", `${problem} Run \`tripwire ledger verify\`.`);
  }
  return signProof(prover, "certificate", { ...body, id, status, revokedAt });
}

/** `head` is in the form that `tripwire ledger verify --head` takes. */
export async function proveHead(prover: Prover): Promise<Proof> {
  const ledger = await readHead(prover.db.read);
  return signProof(prover, "ledger_head", { head: formatHead(ledger), ledger });
}
