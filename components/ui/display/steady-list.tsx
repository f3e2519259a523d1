"use client";

import clsx from "clsx";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { displaces, keepPlaces } from "./steady";

export interface SteadyRow {
  /** Changes whenever acting on the row would mean something else. */
  key: string;
  content: ReactNode;
}

const LINGER_MS = 2000;
const GUARD_MS = 700;

/**
 * For rows with buttons that act at once. A row that leaves keeps its room until the list has been left alone for a
 * moment. When the rest then close up, taps are ignored briefly, so none lands on a row that has only just arrived.
 */
export function SteadyList({ rows, empty }: { rows: SteadyRow[]; empty?: ReactNode }): ReactNode {
  const [shown, setShown] = useState(rows);
  const [taps, setTaps] = useState(0);
  const [guarded, setGuarded] = useState(false);
  const places = keepPlaces(shown, rows);
  if (places.length > shown.length) setShown(places.map(({ row }) => row));

  const [order, wanted] = [places.map(({ row }) => row.key).join(), rows.map(({ key }) => key).join()];
  const closeUp = useEffectEvent(() => {
    if (displaces(shown, rows)) setGuarded(true);
    setShown(rows);
  });
  useEffect(() => {
    if (order === wanted) return;
    const timer = setTimeout(closeUp, LINGER_MS);
    return () => clearTimeout(timer);
  }, [order, wanted, taps]);
  useEffect(() => {
    if (!guarded) return;
    const timer = setTimeout(() => setGuarded(false), GUARD_MS);
    return () => clearTimeout(timer);
  }, [guarded]);

  if (places.length === 0) return empty;
  return (
    <ul onPointerDown={() => setTaps(taps + 1)} className={clsx("divide-y", guarded && "pointer-events-none")}>
      {places.map(({ row, gone }) => (
        <li key={row.key} className="relative">
          <div className={clsx(gone && "invisible")}>{row.content}</div>
          {gone && <p className="absolute inset-0 grid place-content-center text-muted">No longer waiting</p>}
        </li>
      ))}
    </ul>
  );
}
