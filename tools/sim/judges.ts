import { MINUTE, SECOND } from "@/lib/core/time";
import type { Panel, PanelReply, StepUp, StepUpAnswer, TaskChecker, Verdict } from "@/lib/payments/ports";
import type { Life } from "./scheduler";
import type { Stage } from "./stage";

const COST_MICROS = 1000;

/** The task check, the panel and the wallet's step-up. Each writes what it answered into the books. */
export class Judges {
  private readonly evaluations = new Map<string, PanelReply | undefined>();
  private readonly answers = new Map<string, StepUpAnswer>();

  constructor(private readonly stage: Stage) {}

  checkerFor(life: Life): TaskChecker {
    const { books, scheduler } = this.stage;
    return {
      name: "Simulated check",
      mode: "mock",
      expectedCostMicros: COST_MICROS,
      check: ({ paymentId }) => {
        books.asked(paymentId, 1);
        return scheduler.call(life, { name: "check", land: () => this.verdict(paymentId, 1) });
      },
    };
  }

  panelFor(life: Life): Panel {
    const { books, scheduler, trace, watcher } = this.stage;
    return {
      name: "Simulated panel",
      mode: "mock",
      expectedCostMicros: COST_MICROS,
      pollIntervalMs: 2 * SECOND,
      deadlineMs: 5 * MINUTE,
      submit: ({ paymentId }) => {
        trace.require(
          !this.evaluations.has(paymentId),
          `At most once: the panel was paid twice for ${watcher.payments.get(paymentId)?.name}.`,
        );
        this.evaluations.set(paymentId, undefined);
        books.asked(paymentId, 2);
        return scheduler.call(life, { name: "panel", land: () => this.evaluation(paymentId) });
      },
      poll: (paymentId) => scheduler.call(life, { name: "panel", land: () => this.evaluation(paymentId) }),
    };
  }

  stepUpFor(life: Life): StepUp {
    const { clock, scheduler } = this.stage;
    return {
      name: "Simulated wallet",
      mode: "mock",
      pollIntervalMs: 3 * SECOND,
      open: ({ paymentId, amountMicros }) => {
        const ticket = {
          requestId: paymentId,
          approvalUrl: "https://wallet.example/approve",
          expiresAt: clock.now() + 10 * MINUTE,
          amountMicros,
        };
        this.answers.delete(paymentId);
        return scheduler.call(life, { name: "step-up", land: () => ticket });
      },
      check: ({ requestId }) =>
        scheduler.call(life, { name: "step-up", land: () => this.answers.get(requestId) ?? { state: "pending" } }),
    };
  }

  answerInWallet(paymentId: string, answer: "approved" | "declined"): void {
    if (!this.answers.has(paymentId)) this.answers.set(paymentId, { state: answer, sessionId: "session" });
  }

  private verdict(paymentId: string, tier: 1 | 2): Verdict {
    const { books, dice, scheduler } = this.stage;
    const outcome =
      scheduler.faultRate > 0 && dice.chance(0.3) ? dice.pick(["escalate", "escalate", "block"] as const) : "pass";
    if (outcome === "pass") books.passed(paymentId, tier);
    if (outcome === "block") books.of(paymentId).causes.add(tier === 1 ? "checker_blocked" : "panel_blocked");
    return { outcome, reasons: ["Simulated."], costMicros: COST_MICROS, detail: {} };
  }

  private evaluation(paymentId: string): PanelReply {
    const decided = this.evaluations.get(paymentId);
    if (decided) return decided;
    if (this.stage.dice.chance(0.4)) return { state: "pending", evaluationId: paymentId };
    const verdict = this.verdict(paymentId, 2);
    const signal = ({ pass: "clean", block: "incident", escalate: "none" } as const)[verdict.outcome];
    const reply: PanelReply = { state: "decided", verdict: { ...verdict, signal, judged: true } };
    this.evaluations.set(paymentId, reply);
    return reply;
  }
}
