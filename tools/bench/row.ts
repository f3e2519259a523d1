export type Target = { atLeast: number } | { atMost: number };

export interface Row {
  measure: string;
  value: number;
  unit: "×" | " MB" | " ms" | " B" | " trips";
  /** Both are absent for a figure that is only reported. */
  target?: Target;
  met?: boolean;
  /** The figures behind the value. */
  detail: string;
}

export function row(
  measure: string,
  value: number,
  target: Target | undefined,
  detail: string,
  unit: Row["unit"] = "×",
): Row {
  const met = target && ("atLeast" in target ? value >= target.atLeast : value <= target.atMost);
  return { measure, value: Number(value.toFixed(unit === "×" ? 2 : 0)), unit, target, met, detail };
}

function cellsOf({ measure, value, unit, target, met, detail }: Row) {
  if (!target) return [measure, value + unit, "none", "", detail];
  const wanted = "atLeast" in target ? `≥ ${target.atLeast}` : `≤ ${target.atMost}`;
  return [measure, value + unit, wanted + unit, met ? "met" : "**missed**", detail];
}

const WIDTHS = [56, 8, 9, 10, 0];
const line = (cells: string[]) => `| ${cells.map((cell, column) => cell.padEnd(WIDTHS[column]!)).join(" | ")} |`;

/** The table is Markdown, to be pasted into docs/performance.md. */
export const HEADING = [
  line(["Measure", "Result", "Target", "Verdict", "Figures"]),
  line(WIDTHS.map((width) => "-".repeat(width || 7))),
].join("\n");
export const lineOf = (result: Row) => line(cellsOf(result));
