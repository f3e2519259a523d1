import { z } from "zod";
import { formatUsd, MAX_USD, parseUsd, toUsd, usd } from "./usd";

function dollars(leastMicros: number, bound: string): z.ZodType<number, number | string> {
  const advice = `must be US dollars ${bound} and at most ${formatUsd(usd(MAX_USD))}, such as 12.5 or "12.50"`;
  return z
    .union([z.number(), z.string()], { error: (issue) => (issue.input === undefined ? "is required" : advice) })
    .transform((value, context) => {
      const micros = parseUsd(value);
      if (micros !== undefined && micros >= leastMicros) return toUsd(micros);
      context.addIssue({ code: "custom", message: advice });
      return z.NEVER;
    })
    .pipe(z.number());
}

/** Dollars at an edge: a number or a plain decimal string, rounded to the micro-dollar. */
export const usdSchema = dollars(0, "from zero up");
export const positiveUsdSchema = dollars(1, "above zero");
