import type { Alert, Notifier } from "@/lib/alerts/alert";
import { usd } from "@/lib/core/money/usd";
import type { CheckSubject, Panel, PanelVerdict, TaskChecker, Verdict } from "@/lib/payments/ports";
import type { Clearance, PricedQuote, Quote, Rail, RailOutcome } from "@/lib/payments/rail";

/** A promise that the test resolves, to hold a call open. */
export function gate<Value = void>() {
  let open!: (value: Value) => void;
  const opened = new Promise<Value>((resolve) => (open = resolve));
  return { open, opened };
}

export const wallet = (digit: string) => `0x${digit.repeat(40)}`;

export function priced(dollars: number, fields: Partial<PricedQuote> = {}): PricedQuote {
  return {
    state: "priced",
    priceMicros: usd(dollars),
    binding: true,
    payTo: [wallet("a")],
    summary: {},
    terms: {},
    ...fields,
  };
}

interface RailScript {
  quote?: () => Quote | Promise<Quote>;
  send?: (attempt: "first" | "repeat") => RailOutcome | Promise<RailOutcome>;
  lookup?: () => RailOutcome;
  resendIsSafe?: boolean;
  validUntil?: number;
}

/** A rail that answers as `script` says at the time, and records what it was given. */
export function scriptedRail(script: RailScript = {}) {
  const sent: { request: unknown; attempt: string }[] = [];
  const cleared: Clearance[] = [];
  const rail: Rail = {
    name: "Scripted",
    mode: "live",
    resendIsSafe: script.resendIsSafe ?? false,
    quote: script.quote && (async () => script.quote!()),
    async prepare(clearance) {
      function sign() {
        const request = { key: clearance.order.idempotencyKey, serial: cleared.push(clearance) };
        return { request, callLandsWithinMs: 60_000, validUntil: script.validUntil };
      }
      return { state: "ready", sign };
    },
    async send({ request }, attempt) {
      sent.push({ request, attempt });
      return (await script.send?.(attempt)) ?? { state: "paid" };
    },
    lookup: async () => script.lookup?.() ?? { state: "unknown" },
  };
  return { rail, sent, cleared, script };
}

export function verdict(outcome: Verdict["outcome"], costUsd = 0): PanelVerdict {
  const signal = outcome === "pass" ? "clean" : outcome === "block" ? "incident" : "none";
  return { outcome, reasons: [`scripted ${outcome}`], costMicros: usd(costUsd), detail: {}, signal, judged: true };
}

export function scriptedChecker(answer: (subject: CheckSubject) => Verdict | Promise<Verdict>, costUsd = 0) {
  const seen: CheckSubject[] = [];
  const check = async (subject: CheckSubject) => (seen.push(subject), answer(subject));
  return {
    seen,
    checker: { name: "Scripted", mode: "live", expectedCostMicros: usd(costUsd), check } satisfies TaskChecker,
  };
}

/** A panel that is pending until `answer` gives a verdict. */
export function scriptedPanel(answer: () => PanelVerdict | undefined, costUsd = 0) {
  const seen: CheckSubject[] = [];
  const poll: Panel["poll"] = async (evaluationId) => {
    const given = answer();
    return given ? { state: "decided", verdict: given } : { state: "pending", evaluationId };
  };
  const submit: Panel["submit"] = (subject) => poll(`eval-${seen.push(subject)}`);
  const timing = { pollIntervalMs: 1000, deadlineMs: 180_000 };
  return {
    seen,
    panel: {
      name: "Scripted",
      mode: "live",
      expectedCostMicros: usd(costUsd),
      ...timing,
      submit,
      poll,
    } satisfies Panel,
  };
}

export function recordingNotifier() {
  const alerts: Alert[] = [];
  return { alerts, notifier: { send: async (alert) => void alerts.push(alert) } satisfies Notifier };
}
