import clsx from "clsx";
import type { ReactNode } from "react";
import { formatUsd, type Micros, usd as toMicros } from "@/lib/core/money/usd";

type AmountProps = ({ micros: Micros } | { usd: number }) & { className?: string };

/** Never rounded. From a dollar up, fractions of a cent are set smaller, so $195.9008 does not read as thousands. */
export function Amount(props: AmountProps): ReactNode {
  const text = formatUsd("micros" in props ? props.micros : toMicros(props.usd));
  const centsEnd = text.includes("$0.") ? text.length : text.indexOf(".") + 3;
  return (
    <span className={clsx("whitespace-nowrap tabular-nums", props.className)}>
      {text.slice(0, centsEnd)}
      {centsEnd < text.length && <span className="text-[0.8em] font-normal">{text.slice(centsEnd)}</span>}
    </span>
  );
}
