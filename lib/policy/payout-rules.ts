import { canonicalJson } from "@/lib/common/json";
import type { PayoutPolicy } from "@/lib/ladder/payout-policy";
import type { Rule } from "./rules";
import { settingAt } from "./settings";

function leavesOf(value: unknown, path: string): [string, unknown][] {
  if (value === null || value === undefined) return [];
  if (typeof value !== "object" || Array.isArray(value)) return [[path, value]];
  return Object.entries(value).flatMap(([name, member]) => leavesOf(member, `${path}.${name}`));
}

/** The `payouts` values that are not plain settings. Any change to one whose direction is unknown counts as loosening. */
export function payoutRules(payouts: PayoutPolicy): Rule[] {
  return leavesOf(payouts, "payouts")
    .filter(([path]) => !settingAt(path))
    .map(([key, leaf]) => {
      const text = typeof leaf === "string" ? leaf : canonicalJson(leaf);
      return { key, group: "Payouts", label: key, text, value: text, sense: "unsure" };
    });
}
