import { formatUsd, type Micros, toUsd, usd, usdDecimal } from "@/lib/core/money/usd";
import { answer, type Flags, QUESTIONS } from "./answers";

const MOST_FOR_UNLISTED_A_DAY = usd(5);

interface PolicyAnswers {
  allowanceMicros: Micros;
  capMicros: Micros;
  payees: string[];
}

export async function askPolicy(flags: Flags, mayAsk: boolean): Promise<PolicyAnswers> {
  const allowanceMicros = await answer(QUESTIONS.allowance, flags.allowance, mayAsk);
  const cap = {
    ...QUESTIONS.cap,
    fallback: usdDecimal(Math.ceil(allowanceMicros / 10)),
    schema: QUESTIONS.cap.schema.refine(
      (micros) => micros <= allowanceMicros,
      `must not be above the allowance of ${formatUsd(allowanceMicros)}`,
    ),
  };
  return {
    allowanceMicros,
    capMicros: await answer(cap, flags.cap, mayAsk),
    payees: await answer(QUESTIONS.payees, flags.payees, mayAsk),
  };
}

/** No agent can spend the month in a day, and all strangers together get pocket money. */
export function policyFileText({ allowanceMicros, capMicros, payees }: PolicyAnswers): string {
  const agentDayMicros = Math.max(capMicros, Math.ceil(allowanceMicros / 5));
  const unlistedDayMicros = Math.min(MOST_FOR_UNLISTED_A_DAY, Math.ceil(allowanceMicros / 20));
  const policy = {
    allowanceUsd: toUsd(allowanceMicros),
    perPaymentCapUsd: toUsd(capMicros),
    resetPeriod: "monthly",
    knownPayees: [...new Set(payees)],
    denyList: [],
    budgets: [
      { agent: "*", per: "day", maxUsd: toUsd(agentDayMicros) },
      { payee: "unlisted", per: "day", maxUsd: toUsd(unlistedDayMicros) },
    ],
  };
  return `${JSON.stringify(policy, null, 2)}\n`;
}
