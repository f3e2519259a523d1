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

/** The policy's plain numbers, by their path in the file. */
export const SETTINGS = {
  allowanceUsd: { label: "Allowance", hint: "All agents together, until it resets.", unit: "usd", sense: "ceiling" },
  perPaymentCapUsd: { label: "Per-payment cap", hint: "A larger payment is blocked.", unit: "usd", sense: "ceiling" },
  newPayeeCapUsd: {
    label: "New-payee cap",
    hint: "Per payment, until you list or approve the payee.",
    unit: "usd",
    sense: "ceiling",
    optional: true,
  },
  tier1MinUsd: {
    label: "Task check threshold",
    hint: "From this amount a model checks the task.",
    unit: "usd",
    sense: "ceiling",
  },
  tier2MinUsd: {
    label: "Panel review threshold",
    hint: "From this amount the panel reviews it.",
    unit: "usd",
    sense: "ceiling",
  },
  ownerMinUsd: {
    label: "Owner approval threshold",
    hint: "From this amount you always decide.",
    unit: "usd",
    sense: "ceiling",
    optional: true,
  },
  duplicateWindowMinutes: {
    label: "Duplicate window",
    hint: "How far back repeats and splits are looked for.",
    unit: "minutes",
    sense: "floor",
  },
  flagFloorUsd: {
    label: "Flag floor",
    hint: "Smaller payments get no duplicate or pressure flag.",
    unit: "usd",
    sense: "ceiling",
  },
  checkBudgetUsdPerDay: {
    label: "Daily check budget",
    hint: "Past it, you are asked instead of a paid check.",
    unit: "usd",
    sense: "ceiling",
  },
  maxWaitingPerAgent: {
    label: "Waiting limit",
    hint: "Payments one agent may have waiting for you.",
    unit: "count",
    sense: "ceiling",
  },
  approvalTtlMinutes: {
    label: "Approval time limit",
    hint: "An unanswered request is blocked after this.",
    unit: "minutes",
    sense: "ceiling",
  },
  lowBalanceUsd: {
    label: "Low balance alert",
    hint: "You are told when the wallet holds less.",
    unit: "usd",
    sense: "neutral",
    optional: true,
  },
  "smallChange.underUsd": {
    label: "Small change",
    hint: "A smaller payment needs no check, even to a new payee.",
    unit: "usd",
    sense: "leeway",
    optional: true,
  },
  "smallChange.perDayUsd": {
    label: "Small change a day",
    hint: "For all payees that are not known, together.",
    unit: "usd",
    sense: "leeway",
  },
  "autoPause.blocksPerHour": {
    label: "Auto-pause: blocks an hour",
    hint: "An agent is paused after this many.",
    unit: "count",
    sense: "ceiling",
  },
  "autoPause.spendFactor": {
    label: "Auto-pause: spending surge",
    hint: "Times its busiest hour of the week before.",
    unit: "factor",
    sense: "ceiling",
  },
  "autoPause.minSpendUsd": {
    label: "Auto-pause: smallest surge",
    hint: "A smaller hour never pauses an agent.",
    unit: "usd",
    sense: "ceiling",
  },
  "payouts.allowanceUsd": {
    label: "Payout allowance",
    hint: "Supplier invoices together.",
    unit: "usd",
    sense: "ceiling",
  },
  "payouts.perInvoiceCapUsd": {
    label: "Per-invoice cap",
    hint: "A larger invoice is blocked.",
    unit: "usd",
    sense: "ceiling",
  },
  "payouts.autoReplaceLimitUsd": {
    label: "Automatic replacement limit",
    hint: "A dearer invoice is replaced only by you.",
    unit: "usd",
    sense: "ceiling",
  },
  "payouts.maxAutoReplacements": {
    label: "Automatic replacements",
    hint: "For one invoice, before you are asked.",
    unit: "count",
    sense: "ceiling",
  },
  "payouts.settlementWindowHours": {
    label: "Settlement window in hours",
    hint: "A slower transfer comes to you.",
    unit: "count",
    sense: "ceiling",
  },
  "payouts.autoConvertLimitMinor": {
    label: "Automatic conversion limit",
    hint: "In minor units bought: 25000 is €250.",
    unit: "count",
    sense: "ceiling",
  },
  "payouts.maxRateDriftBps": {
    label: "Rate drift in basis points",
    hint: "How far a rate may move after approval.",
    unit: "count",
    sense: "ceiling",
  },
  "payouts.maxQuoteAgeMs": {
    label: "Quote age in milliseconds",
    hint: "An older exchange quote is not used.",
    unit: "count",
    sense: "ceiling",
  },
} as const satisfies Record<string, Setting>;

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
