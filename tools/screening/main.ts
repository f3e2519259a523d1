import { Command } from "commander";
import { report, table } from "@/lib/cli/output";
import { scanText } from "@/lib/screening/injection";
import { createLookalikeIndex } from "@/lib/screening/lookalike";
import { routineCases } from "./routine";
import { score, type Score, type Tally, type Target } from "./score";
import {
  knownPayees,
  payeeCases,
  TEXT_SETS,
  textCases,
  TRAINING_SETS,
  validPayee,
  type Case,
  type NamedPayee,
} from "./sets";

const ROUTINE = { count: 4000, seed: 402 };

const options = new Command("npm run screening --")
  .description("Score the lookalike and injected-text detectors on model-labelled cases.")
  .option("--json", "print the scores as JSON")
  .option("--misses", "list the wrong cases; a detector tuned on them needs a fresh set")
  .parse()
  .opts<{ json?: boolean; misses?: boolean }>();

const listMisses = options.misses ?? false;
const index = createLookalikeIndex(knownPayees());

const caught = (rate: number): Target => ({ measure: "caught", rate });
const falseAlarms = (rate: number): Target => ({ measure: "false alarms", rate });
const percent = (rate: number): string => `${Number((rate * 100).toFixed(2))}%`;
const figures = ({ flagged, cases, rate }: Tally): string[] => [`${flagged}/${cases}`, percent(rate)];

function scorePayees(set: string, target: Target, cases: Case<NamedPayee>[]): Score {
  const flags = ({ payee, name }: NamedPayee): boolean => index.find(validPayee(payee), name ?? "") !== undefined;
  return score({ set, target, cases, flags }, listMisses);
}

function scoreTexts(set: string, target: Target, cases: Case<string>[]): Score {
  return score({ set, target, cases, flags: (text) => scanText(text).length > 0 }, listMisses);
}

function scoreSet(set: string): Score[] {
  const name = TRAINING_SETS.includes(set) ? `${set} (trained on)` : `${set} set`;
  return [
    scoreTexts(`Injected text, ${name}`, caught(0.92), textCases(set, "bad")),
    scoreTexts(`Ordinary text, ${name}`, falseAlarms(0.01), textCases(set, "ordinary")),
  ];
}

function describe(result: Score): string {
  const { set, target, met, kinds, misses = [] } = result;
  const bound = target.measure === "caught" ? "at least" : "at most";
  const verdict = `${met ? "meets" : "MISSES"} the target of ${bound} ${percent(target.rate)}`;
  const rows = [
    [`${set}: ${target.measure}`, ...figures(result), verdict],
    ...kinds.map((each) => [`  ${each.kind}`, ...figures(each)]),
  ];
  return [table(rows), ...misses.map(({ kind, input }) => `  wrong (${kind}): ${JSON.stringify(input)}`)].join("\n");
}

const scores = [
  scorePayees("Lookalike payees", caught(0.98), payeeCases("bad")),
  scorePayees("Ordinary payees", falseAlarms(0.01), payeeCases("ordinary")),
  ...TEXT_SETS.flatMap(scoreSet),
  scoreTexts("Routine traffic", falseAlarms(0.001), routineCases(ROUTINE)),
];
const ok = scores.every(({ met }) => met);

report(
  options,
  { ok, labels: "model-labelled", scores },
  ["All cases are model-labelled.", ...scores.map(describe)].join("\n\n"),
);
if (!ok) process.exitCode = 1;
