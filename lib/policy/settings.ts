import type { Policy } from "@/lib/ladder/policy";

/** Which way a change of a rule's value lets more money through. */
export type Sense =
  /** Higher is looser, and none is loosest. */
  | "ceiling"
  /** Higher is looser, and none is strictest. */
  | "leeway"
  /** Lower is looser, and none is loosest. */
  | "floor"
  /** Having it is looser. */
  | "grant"
  /** Not having it is looser. */
  | "restriction"
  /** A list of all that is allowed: a new item is looser, and no list is loosest. */
  | "only"
  /** Only dropping items from a list is sure to be no looser. */
  | "unsure"
  | "neutral";

export interface Setting {
  label: string;
  hint: string;
  unit: "usd" | "minutes" | "count" | "factor";
  sense: Sense;
  /** Whether the policy may go without it. */
  optional?: true;
}

function withSense(sense: Sense): (label: string, hint: string, unit?: Setting["unit"]) => Setting {
  return (label, hint, unit = "usd") => ({ label, hint, unit, sense });
}

const ceiling = withSense("ceiling");
const leeway = withSense("leeway");
const floor = withSense("floor");
const neutral = withSense("neutral");
const optional = (setting: Setting): Setting => ({ ...setting, optional: true });

/** The policy's plain numbers, by their path in the file. */
export const SETTINGS = {
  allowanceUsd: ceiling("Allowance", "All agents together, until it resets."),
  perPaymentCapUsd: ceiling("Per-payment cap", "A larger payment is blocked."),
  newPayeeCapUsd: optional(ceiling("New-payee cap", "Per payment, until you list or approve the payee.")),
  tier1MinUsd: ceiling("Task check threshold", "From this amount a model checks the task."),
  tier2MinUsd: ceiling("Panel review threshold", "From this amount the panel reviews it."),
  ownerMinUsd: optional(ceiling("Owner approval threshold", "From this amount you always decide.")),
  duplicateWindowMinutes: floor("Duplicate window", "How far back repeats and splits are looked for.", "minutes"),
  flagFloorUsd: ceiling("Flag floor", "Smaller payments get no duplicate or pressure flag."),
  checkBudgetUsdPerDay: ceiling("Daily check budget", "Past it, you are asked instead of a paid check."),
  maxWaitingPerAgent: ceiling("Waiting limit", "Payments one agent may have waiting for you.", "count"),
  approvalTtlMinutes: ceiling("Approval time limit", "An unanswered request is blocked after this.", "minutes"),
  lowBalanceUsd: optional(neutral("Low balance alert", "You are told when the wallet holds less.")),
  "smallChange.underUsd": optional(leeway("Small change", "A smaller payment needs no check, even to a new payee.")),
  "smallChange.perDayUsd": leeway("Small change a day", "For all payees that are not known, together."),
  "autoPause.blocksPerHour": ceiling("Auto-pause: blocks an hour", "An agent is paused after this many.", "count"),
  "autoPause.spendFactor": ceiling(
    "Auto-pause: spending surge",
    "Times its busiest hour of the week before.",
    "factor",
  ),
  "autoPause.minSpendUsd": ceiling("Auto-pause: smallest surge", "A smaller hour never pauses an agent."),
  "payouts.allowanceUsd": ceiling("Payout allowance", "Supplier invoices together."),
  "payouts.perInvoiceCapUsd": ceiling("Per-invoice cap", "A larger invoice is blocked."),
  "payouts.autoReplaceLimitUsd": ceiling("Automatic replacement limit", "A dearer invoice is replaced only by you."),
  "payouts.maxAutoReplacements": ceiling("Automatic replacements", "For one invoice, before you are asked.", "count"),
  "payouts.settlementWindowHours": ceiling("Settlement window in hours", "A slower transfer comes to you.", "count"),
  "payouts.autoConvertLimitMinor": ceiling(
    "Automatic conversion limit",
    "In minor units bought: 25000 is €250.",
    "count",
  ),
  "payouts.maxRateDriftBps": ceiling("Rate drift in basis points", "How far a rate may move after approval.", "count"),
  "payouts.maxQuoteAgeMs": ceiling("Quote age in milliseconds", "An older exchange quote is not used.", "count"),
};

export type SettingPath = keyof typeof SETTINGS;

export const SETTING_PATHS = Object.keys(SETTINGS) as [SettingPath, ...SettingPath[]];

export function settingAt(path: string): Setting | undefined {
  return Object.hasOwn(SETTINGS, path) ? SETTINGS[path as SettingPath] : undefined;
}

export function readSetting(policy: Policy, path: SettingPath): number | null {
  const value = path.split(".").reduce<unknown>((node, name) => node && Reflect.get(node, name), policy);
  return typeof value === "number" ? value : null;
}

/** Leaves it to the schema to say whether the value is in range. No value for auto-pause or small change turns it off. */
export function writeSetting(draft: Policy, path: SettingPath, value: number | null): void {
  const [block = "", name] = path.split(".");
  if (block === "autoPause" && value === null) draft.autoPause = false;
  else if (block === "smallChange" && value === null) draft.smallChange = undefined;
  else Reflect.set(draft, block, name ? { ...Reflect.get(draft, block), [name]: value } : value);
}
