import type { AlertPorts } from "@/lib/alerts/alert";
import type { BodyStore } from "@/lib/db/bodies/store";
import type { Tx } from "@/lib/db/sql";
import type { ApprovedPayees } from "@/lib/payees/approved";
import type { RulesInForce } from "@/lib/policy/in-force";
import type { Haltable } from "@/lib/safety/halt";
import type { EventEmitter } from "node:events";
import type { Merchants } from "./merchants";
import type { Turnstile } from "@/lib/system/turnstile";
import type { OpenCalls } from "./open-calls";
import type { Arrival } from "./phases/collect";
import type { Directory, LessonBook, Panel, PassageJudge, StepUp, TaskChecker } from "./ports";
import type { Rail } from "./rail";
import type { Payment } from "./state/payment";
import type { PaymentWorker } from "./worker";
import type { AcquaintedPayees } from "@/lib/payees/acquainted";

/** A port that is absent is not set up. Its check hands the payment to the owner; its rail pays nothing. */
export interface Ports extends AlertPorts {
  rail?: Rail;
  /** How the gateway reaches merchants. The rail shares it, so that a quote and its payment use one connection. */
  merchants?: Merchants;
  /** Pays intents that carry an invoice. */
  invoiceRail?: Rail;
  checker?: TaskChecker;
  panel?: Panel;
  passageJudge?: PassageJudge;
  directory?: Directory;
  stepUp?: StepUp;
  lessons?: LessonBook;
}

export interface PaymentEngine extends Haltable {
  live: boolean;
  ports: Ports;
  privateHosts: readonly string[];
  /** Intents an agent may send in a minute; 0 for no limit. */
  rateLimitPerMin: number;
  bodies: BodyStore;
  /** Also the most that a compressed answer may inflate to. */
  maxAnswerBytes: number;
  /** The answers that this process is taking in for gateway calls, by payment. */
  arrivals: Map<string, Arrival>;
  calls: OpenCalls;
  /** Before the unpaid request, and before the commit that makes a payment. */
  turnstiles: { ask: Turnstile; submit: Turnstile };
  rules: RulesInForce;
  approvedPayees: ApprovedPayees;
  acquaintedPayees: AcquaintedPayees;
  /** Emits each payment that this process commits, under its id. */
  changes: EventEmitter<Record<string, [Payment]>>;
  /** Hears of each of those commits, for logs and metrics. */
  onPaymentSaved?(before: Payment | undefined, after: Payment): void;
  worker: PaymentWorker;
  hideSecrets(text: string): string;
  /** Aborts when the process begins to shut down, so that streams and waits end. */
  closing: AbortSignal;
}

/** One transaction's work on a payment. */
export interface Work {
  engine: PaymentEngine;
  tx: Tx;
}

export function railFor({ ports }: PaymentEngine, kind: Payment["kind"]): Rail | undefined {
  return kind === "invoice" ? ports.invoiceRail : ports.rail;
}

/** What an outside service said may echo a credential, and is cleaned before it is stored. */
export function withoutSecrets<Value>({ hideSecrets }: PaymentEngine, value: Value): Value {
  const json = JSON.stringify(value);
  const clean = hideSecrets(json);
  return clean === json ? value : (JSON.parse(clean) as Value);
}
