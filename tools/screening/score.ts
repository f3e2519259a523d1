import type { Case } from "./sets";

/** The least share of bad cases to catch, or the greatest share of ordinary ones to flag. */
export interface Target {
  measure: "caught" | "false alarms";
  rate: number;
}

export interface Tally {
  cases: number;
  flagged: number;
  rate: number;
}

export interface Score extends Tally {
  set: string;
  target: Target;
  met: boolean;
  kinds: (Tally & { kind: string })[];
  misses?: Case<unknown>[];
}

interface Trial<Input> {
  set: string;
  target: Target;
  cases: Case<Input>[];
  flags(input: Input): boolean;
}

function tally(results: { flagged: boolean }[]): Tally {
  const flagged = results.filter((result) => result.flagged).length;
  return { cases: results.length, flagged, rate: flagged / results.length };
}

export function score<Input>({ set, target, cases, flags }: Trial<Input>, listMisses: boolean): Score {
  const results = cases.map((each) => ({ ...each, flagged: flags(each.input) }));
  const shouldFlag = target.measure === "caught";
  const total = tally(results);
  const kinds = [...new Set(cases.map(({ kind }) => kind))];
  const wrong = results.filter(({ flagged }) => flagged !== shouldFlag);
  return {
    set,
    target,
    ...total,
    met: shouldFlag ? total.rate >= target.rate : total.rate <= target.rate,
    kinds: kinds.map((kind) => ({ kind, ...tally(results.filter((result) => result.kind === kind)) })),
    misses: listMisses ? wrong.map(({ kind, input }) => ({ kind, input })) : undefined,
  };
}
