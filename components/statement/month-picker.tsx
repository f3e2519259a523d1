"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { CONTROL } from "@/components/form";

/** `months` holds names by `2027-01`. It is a list, since Safari and Firefox have no month input on a desk. */
export function MonthPicker({ months, current }: { months: Record<string, string>; current: string }): ReactNode {
  const router = useRouter();
  return (
    <div className="w-44">
      <select
        key={current}
        aria-label="Month"
        defaultValue={current}
        onChange={(event) => router.push(`/statement?month=${event.target.value}`)}
        className={`${CONTROL} h-9`}
      >
        {Object.entries(months).map(([month, name]) => (
          <option key={month} value={month}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
