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

const SHARED_CHARGES: Rule = {
  key: "payouts.swiftCharges",
  group: "Payouts",
  label: "SWIFT charges",
  text: "shared with the supplier",
  value: "SHARED",
  sense: "neutral",
  remove: (draft) => void delete draft.payouts.swiftCharges,
};

/** The `payouts` values that are not plain settings. */
export function payoutRules({ reserveFloors, fundingSources, swiftCharges }: PayoutPolicy): Rule[] {
  const text = fundingSources.join(", ") || "none";
  return [
    ...Object.entries(reserveFloors).map(([currency, amount]) => floorRule(currency, amount)),
    ...(swiftCharges === "SHARED" ? [SHARED_CHARGES] : []),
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
