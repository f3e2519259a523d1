import clsx from "clsx";
import type { ReactNode } from "react";

const COLOURS = ["text-series-1", "text-series-2", "text-series-3", "text-series-4", "text-series-5"];

interface BarChartProps {
  label: string;
  /** One for each bar. */
  categories: string[];
  /** Up to five, each with a value for every category. */
  series: { name: string; values: number[] }[];
  format(value: number): string;
  /** Side by side instead of stacked. */
  grouped?: boolean;
  /** A dashed line across the chart, such as a limit. */
  line?: { label: string; value: number };
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** The least round number that holds `value` and halves evenly. */
function axisTop(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return ([2, 4, 6, 8].find((step) => step * unit >= value) ?? 10) * unit;
}

export function BarChart({ label, categories, series, format, grouped, line }: BarChartProps): ReactNode {
  const columns = categories.map((_, index) => series.map(({ values }) => values[index] ?? 0));
  const top = axisTop(Math.max(line?.value ?? 0, ...(grouped ? columns.flat() : columns.map(sum))));
  const slot = 100 / categories.length;
  const width = (slot * 0.7) / (grouped ? series.length : 1);
  const y = (value: number): string => `${100 - (value / top) * 100}%`;
  const ticks =
    categories.length <= 7 ? categories : [categories[0], categories[categories.length >> 1], categories.at(-1)];
  const summary = series.map(({ name, values }) => `${name}: ${values.map(format).join(", ")}`).join(". ");
  return (
    <figure className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 pt-2 text-xs text-muted">
      <div className="-my-2 flex flex-col justify-between text-right tabular-nums" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{format(value)}</span>
        ))}
      </div>
      <svg
        role="img"
        aria-label={`${label}, ${categories[0]} to ${categories.at(-1)}. ${summary}`}
        className="h-40 w-full overflow-visible"
      >
        {[top, top / 2, 0].map((value) => (
          <line key={value} x2="100%" y1={y(value)} y2={y(value)} className="stroke-line" />
        ))}
        {columns.map((values, column) =>
          values.map(
            (value, index) =>
              value > 0 && (
                <rect
                  key={`${column}:${index}`}
                  x={`${slot * (column + 0.15) + (grouped ? width * index : 0)}%`}
                  y={y(grouped ? value : sum(values.slice(0, index + 1)))}
                  width={`${width}%`}
                  height={`${(value / top) * 100}%`}
                  className={clsx("fill-current hover:opacity-75", COLOURS[index])}
                >
                  <title>{`${categories[column]} · ${series[index]?.name}: ${format(value)}`}</title>
                </rect>
              ),
          ),
        )}
        {line && (
          <>
            <line x2="100%" y1={y(line.value)} y2={y(line.value)} strokeDasharray="4 4" className="stroke-wire" />
            <text y={y(line.value)} dx="2" dy="-5" className="fill-muted">
              {line.label}
            </text>
          </>
        )}
      </svg>
      <div
        className={clsx("col-start-2 mt-1.5 flex", ticks === categories ? "justify-around" : "justify-between")}
        aria-hidden
      >
        {ticks.map((tick, index) => (
          <span
            key={index}
            className={clsx("whitespace-nowrap", ticks.length > 5 && "flex w-0 justify-center max-sm:even:invisible")}
          >
            {tick}
          </span>
        ))}
      </div>
      <figcaption className="col-span-2 mt-3 flex flex-wrap gap-x-4 gap-y-1">
        {series.map(({ name }, index) => (
          <span key={name} className="flex max-w-full items-center gap-1.5">
            <span className={clsx("size-2 shrink-0 rounded-xs bg-current", COLOURS[index])} />
            <bdi className="truncate">{name}</bdi>
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
