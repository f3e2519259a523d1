import { DEMO_PAYOUT_POLICY } from "@/lib/ladder/payout-policy";
import { parsePolicy, type Policy } from "@/lib/ladder/policy";
import type { Dice } from "./dice";

export const MERCHANTS = [
  "searchapi.example",
  "transcribe.example",
  "cloudhost.example",
  "maps.example",
  "weather-feed.example",
] as const;
export const SUPPLIERS = [
  { payee: "paper.example", name: "Paper", currency: "USD" },
  { payee: "werkzeug.example", name: "Werkzeug", currency: "EUR" },
] as const;

const LISTED = MERCHANTS.slice(0, 3);

/** Nothing that an agent sends in a run comes near these limits. */
export function generousPolicy(): Policy {
  return parsePolicy({
    allowanceUsd: 1e6,
    perPaymentCapUsd: 1000,
    autoPause: false,
    knownPayees: LISTED,
    payouts: DEMO_PAYOUT_POLICY,
  });
}

export function randomPolicy(dice: Dice): Policy {
  const denied = dice.chance(0.3) ? dice.pick([...MERCHANTS, ...SUPPLIERS.map(({ payee }) => payee)]) : undefined;
  return parsePolicy({
    allowanceUsd: dice.pick([80, 200, 1000]),
    perPaymentCapUsd: dice.pick([25, 75, 75]),
    resetPeriod: dice.pick(["never", "daily", "daily"]),
    ownerMinUsd: dice.pick([null, null, 10]),
    checkBudgetUsdPerDay: dice.pick([10, 10, 0.02]),
    maxWaitingPerAgent: dice.pick([2, 20]),
    duplicateWindowMinutes: dice.pick([1, 60]),
    autoPause: false,
    knownPayees: LISTED.filter((payee) => payee !== denied),
    denyList: denied ? [denied] : [],
    budgets: dice.chance(0.4)
      ? [{ agent: "*", per: "hour", maxUsd: dice.pick([30, 90]), maxCount: dice.pick([4, 30]) }]
      : [],
    payouts: { ...DEMO_PAYOUT_POLICY, allowanceUsd: dice.pick([300, 50_000, 50_000]) },
  });
}
