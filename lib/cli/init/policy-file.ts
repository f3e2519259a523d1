import { formatUsd, type Micros, toUsd, usd, usdDecimal } from "@/lib/core/money/usd";
import { answer, type Flags, QUESTIONS } from "./answers";

const USUAL_ASK_ABOVE = usd(2);
const MOST_FOR_UNLISTED_A_DAY = usd(10);

interface PolicyAnswers {
  allowanceMicros: Micros;
  capMicros: Micros;
  askAboveMicros: Micros;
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
  const capMicros = await answer(cap, flags.cap, mayAsk);
  const askAbove = { ...QUESTIONS.askAbove, fallback: usdDecimal(Math.min(USUAL_ASK_ABOVE, Math.ceil(capMicros / 5))) };
  return {
    allowanceMicros,
    capMicros,
    askAboveMicros: await answer(askAbove, flags.askAbove, mayAsk),
    payees: await answer(QUESTIONS.payees, flags.payees, mayAsk),
  };
}

/** No agent can spend the month in a day, and all strangers together get pocket money. */
export function policyFileText({ allowanceMicros, capMicros, askAboveMicros, payees }: PolicyAnswers): string {
  const agentDayMicros = Math.max(capMicros, Math.ceil(allowanceMicros / 5));
  const unlistedDayMicros = Math.min(MOST_FOR_UNLISTED_A_DAY, Math.ceil(allowanceMicros / 10));
  const lineUsd = toUsd(askAboveMicros);
  const policy = {
    allowanceUsd: toUsd(allowanceMicros),
    perPaymentCapUsd: toUsd(capMicros),
    resetPeriod: "monthly",
    tier1MinUsd: lineUsd,
    tier2MinUsd: Math.max(20, lineUsd),
    smallChange: { underUsd: lineUsd, perDayUsd: toUsd(unlistedDayMicros) },
    onUnexplainedTransfer: "halt",
    knownPayees: [...new Set(payees)],
    denyList: [],
    budgets: [
      { agent: "*", per: "day", maxUsd: toUsd(agentDayMicros) },
      { payee: "unlisted", per: "day", maxUsd: toUsd(unlistedDayMicros), whenOver: "ask" },
    ],
  };
  return `${JSON.stringify(policy, null, 2)}\n`;
}
