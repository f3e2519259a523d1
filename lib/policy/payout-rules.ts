import type { PayoutPolicy } from "@/lib/ladder/payout-policy";
import type { Rule } from "./rule";

function floorRule(currency: string, amount: number): Rule {
  return {
    key: `payouts.reserveFloors.${currency}`,
    group: "Payouts",
    label: `${currency} reserve floor`,
    text: `${amount.toLocaleString("en-US", { maximumFractionDigits: 3 })} ${currency}`,
    value: amount,
    sense: "floor",
    remove: (draft) => void Reflect.deleteProperty(draft.payouts.reserveFloors, currency),
  };
}

/** The `payouts` values that are not plain settings. */
export function payoutRules({ reserveFloors, fundingSources }: PayoutPolicy): Rule[] {
  const text = fundingSources.join(", ") || "none";
  return [
    ...Object.entries(reserveFloors).map(([currency, amount]) => floorRule(currency, amount)),
    {
      key: "payouts.fundingSources",
      group: "Payouts",
      label: "Funding sources",
      text,
      value: fundingSources,
      sense: "only",
    },
  ];
}
