import { type Budget, knownPayeeOf, type Policy } from "@/lib/ladder/policy";
import { readSetting, SETTING_PATHS, type SettingPath } from "@/lib/policy/settings";

export interface PayeeRow {
  payee: string;
  name: string;
  payTo: string;
  metered: boolean;
}

export interface AgentRow {
  id: string;
  cap: string;
  allowedPurchases: string;
  denyList: string;
  requireMandate: boolean;
}

export interface BudgetRow {
  agent: string;
  payee: string;
  per: Budget["per"];
  maxUsd: string;
  maxCount: string;
}

/** A policy as the text in its form's fields. */
export interface FormValues {
  settings: Partial<Record<SettingPath, string>>;
  resetPeriod: string;
  autoPause: boolean;
  payees: PayeeRow[];
  denyList: string;
  agents: AgentRow[];
  budgets: BudgetRow[];
  floors: { currency: string; amount: string }[];
  fundingSources: string;
}

const shown = (value: number | null | undefined): string => String(value ?? "");
const wordsOf = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);
const linesOf = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** `block` is "" for the top of the policy, or a block's name and a dot. */
export function settingsIn(block: string): SettingPath[] {
  return SETTING_PATHS.filter((path) => path.slice(0, path.indexOf(".") + 1) === block);
}

export function valuesOf(policy: Policy): FormValues {
  return {
    settings: Object.fromEntries(SETTING_PATHS.map((path) => [path, shown(readSetting(policy, path))])),
    resetPeriod: policy.resetPeriod,
    autoPause: policy.autoPause !== false,
    payees: policy.knownPayees.map(knownPayeeOf).map(({ payee, name = "", payTo = [], metered = false }) => ({
      payee,
      name,
      metered,
      payTo: [payTo].flat().join(", "),
    })),
    denyList: policy.denyList.join("\n"),
    floors: Object.entries(policy.payouts.reserveFloors).map(([currency, amount]) => ({
      currency,
      amount: shown(amount),
    })),
    fundingSources: policy.payouts.fundingSources.join(", "),
    agents: Object.entries(policy.agents).map(([id, rules]) => ({
      id,
      cap: shown(rules.perPaymentCapUsd),
      allowedPurchases: rules.allowedPurchases.join("\n"),
      denyList: rules.denyList.join("\n"),
      requireMandate: rules.requireMandate,
    })),
    budgets: policy.budgets.map(({ agent = "", payee = "", per, maxUsd, maxCount }) => ({
      agent,
      payee,
      per,
      maxUsd: shown(maxUsd),
      maxCount: shown(maxCount),
    })),
  };
}

/** Text that is no number goes to the server as it is, to be refused by name and never read as "no limit". */
function numberOf(text = ""): number | string | undefined {
  const bare = text.trim().replace(/^\$\s*/, "");
  const plain = /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(bare) ? bare.replaceAll(",", "") : bare;
  if (text.trim() === "") return undefined;
  return /^(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : text;
}

function payeeEntry({ payee, name, payTo, metered }: PayeeRow): unknown {
  const wallets = payTo.trim().toLowerCase() === "rotating" ? "rotating" : wordsOf(payTo);
  const details = {
    name: name.trim() || undefined,
    metered: metered || undefined,
    payTo: wallets.length > 0 ? wallets : undefined,
  };
  return Object.values(details).some(Boolean) ? { payee, ...details } : payee;
}

/** An object would keep only the last of two rows with one name. */
function byName(rows: [string, unknown][]): object {
  const names = rows.map(([name]) => name.toLowerCase());
  const repeated = rows.find((_, index) => names.indexOf(names[index] ?? "") !== index);
  if (repeated) throw new Error(`"${repeated[0]}" has two rows. Keep one.`);
  return Object.fromEntries(rows);
}

/** The form's values in the policy file's shape, unchecked. An empty setting falls back to its default. */
export function policyFrom(values: FormValues): object {
  const block = (name: string): object =>
    Object.fromEntries(settingsIn(name).map((path) => [path.slice(name.length), numberOf(values.settings[path])]));
  return {
    ...block(""),
    resetPeriod: values.resetPeriod,
    autoPause: values.autoPause && block("autoPause."),
    payouts: {
      ...block("payouts."),
      reserveFloors: byName(
        values.floors.map(({ currency, amount }) => [currency.trim().toUpperCase(), numberOf(amount) ?? ""]),
      ),
      fundingSources: wordsOf(values.fundingSources.toUpperCase()),
    },
    knownPayees: values.payees.map(payeeEntry),
    denyList: wordsOf(values.denyList),
    agents: byName(
      values.agents.map(({ id, cap, allowedPurchases, denyList, requireMandate }) => [
        id.trim(),
        {
          perPaymentCapUsd: numberOf(cap),
          allowedPurchases: linesOf(allowedPurchases),
          denyList: wordsOf(denyList),
          requireMandate,
        },
      ]),
    ),
    budgets: values.budgets.map(({ agent, payee, per, maxUsd, maxCount }) => ({
      agent: agent.trim() || undefined,
      payee: payee.trim() || undefined,
      per,
      maxUsd: numberOf(maxUsd),
      maxCount: numberOf(maxCount),
    })),
  };
}
