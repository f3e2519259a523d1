import type { Problems } from "@/components/form";
import { type AgentRules, type Budget, knownPayeeOf, type Policy } from "@/lib/ladder/policy";

interface PayeeRow {
  payee: string;
  name?: string;
  metered?: boolean;
  payTo?: string[];
}

/** A policy as its form holds it: each map is a list of rows. What is not named here has the policy's own shape. */
export interface FormValues {
  pauses: boolean;
  autoPause?: object;
  smallChange?: { underUsd?: unknown };
  requireMandate?: boolean;
  onUnexplainedTransfer?: Policy["onUnexplainedTransfer"];
  budgets?: Pick<Budget, "whenOver">[];
  knownPayees?: PayeeRow[];
  agents?: ({ id: string } & Partial<AgentRules>)[];
  payouts?: {
    reserveFloors?: { currency: string; amount: string }[];
    fundingSources?: string[];
    swiftCharges?: string;
  };
}

export function valuesOf({ autoPause, knownPayees, agents, payouts, ...plain }: Policy): FormValues {
  const floors = Object.entries(payouts.reserveFloors);
  return {
    ...plain,
    pauses: autoPause !== false,
    autoPause: autoPause || undefined,
    knownPayees: knownPayees
      .map(knownPayeeOf)
      .map((known) => ({ ...known, payTo: known.payTo && [known.payTo].flat() })),
    agents: Object.entries(agents).map(([id, rules]) => ({ id, ...rules })),
    payouts: { ...payouts, reserveFloors: floors.map(([currency, amount]) => ({ currency, amount: String(amount) })) },
  };
}

function payeeEntry({ payee, name, metered, payTo }: PayeeRow): unknown {
  const details = {
    name,
    metered: metered || undefined,
    payTo: payTo?.join().toLowerCase() === "rotating" ? "rotating" : payTo,
  };
  return Object.values(details).some(Boolean) ? { payee, ...details } : payee;
}

/** The form's values in the policy file's shape, unchecked. An empty setting falls back to its default. */
export function policyFrom({
  pauses,
  autoPause = {},
  smallChange,
  requireMandate,
  onUnexplainedTransfer,
  budgets,
  knownPayees,
  agents = [],
  payouts,
  ...plain
}: FormValues): object {
  const { reserveFloors = [], fundingSources = [], swiftCharges } = payouts ?? {};
  return {
    ...plain,
    autoPause: pauses && autoPause,
    smallChange: smallChange?.underUsd === undefined ? undefined : smallChange,
    requireMandate: requireMandate || undefined,
    onUnexplainedTransfer: onUnexplainedTransfer === "halt" ? "halt" : undefined,
    budgets: budgets?.map((budget) => ({ ...budget, whenOver: budget.whenOver === "ask" ? "ask" : undefined })),
    knownPayees: knownPayees?.map(payeeEntry),
    agents: Object.fromEntries(agents.map(({ id, ...rules }) => [id.trim(), rules])),
    payouts: {
      ...payouts,
      reserveFloors: Object.fromEntries(reserveFloors.map(({ currency, amount }) => [currency, Number(amount)])),
      fundingSources: fundingSources.map((currency) => currency.toUpperCase()),
      swiftCharges: swiftCharges === "SHARED" ? "SHARED" : undefined,
    },
  };
}

/** The lists that become maps: where each is, the field that names a row, and those names. */
function mapsIn({ agents = [], payouts }: FormValues): { at: string; key: string; names: string[] }[] {
  return [
    { at: "agents", key: "id", names: agents.map(({ id }) => id.trim()) },
    { at: "payouts.reserveFloors", key: "currency", names: payouts?.reserveFloors?.map((row) => row.currency) ?? [] },
  ];
}

/** A map would keep only the last of two rows with one name. */
export function repeatedRows(values: FormValues): Problems {
  const problems: Problems = {};
  for (const { at, key, names } of mapsIn(values)) {
    names
      .map((name) => name.toLowerCase())
      .forEach((name, row, all) => {
        if (all.indexOf(name) < row) problems[`${at}.${row}.${key}`] = "This has a row already. Keep one.";
      });
  }
  return problems;
}

/** The server names an entry of a map by its key, and the form by its row. */
export function placeOf(path: string[], values: FormValues): string[] {
  const steps = path[0] === "policy" ? path.slice(1) : path;
  return steps.map((step, depth) => {
    const map = mapsIn(values).find(({ at }) => at === steps.slice(0, depth).join("."));
    return map ? String(map.names.indexOf(step)) : step;
  });
}
