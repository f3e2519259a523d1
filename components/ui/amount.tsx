import clsx from "clsx";
import type { ReactNode } from "react";
import { formatUsd, type Micros, usd as toMicros } from "@/lib/money/usd";

type AmountProps = ({ micros: Micros } | { usd: number }) & { className?: string };

export function Amount(props: AmountProps): ReactNode {
  const micros = "micros" in props ? props.micros : toMicros(props.usd);
  return <span className={clsx("whitespace-nowrap tabular-nums", props.className)}>{formatUsd(micros)}</span>;
}
