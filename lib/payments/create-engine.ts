import { BodyStore } from "@/lib/db/bodies/store";
import { ApprovedPayees } from "@/lib/payees/approved";
import { RulesInForce } from "@/lib/policy/in-force";
import type { Haltable } from "@/lib/safety/halt";
import { Turnstile } from "@/lib/system/turnstile";
import { EventEmitter } from "node:events";
import type { PaymentEngine } from "./engine";
import { OpenCalls } from "./open-calls";
import type { Arrival } from "./phases/collect";
import type { Payment } from "./state/payment";
import { PaymentWorker } from "./worker";
import { AcquaintedPayees } from "@/lib/payees/acquainted";

type Options = Haltable &
  Pick<PaymentEngine, "ports"> &
  Partial<
    Pick<
      PaymentEngine,
      "live" | "privateHosts" | "rateLimitPerMin" | "hideSecrets" | "closing" | "bodies" | "maxAnswerBytes"
    >
  >;

/** The one way to put an engine together: for the server, the replay and the simulator alike. */
export function createEngine<Given extends Options>(options: Given): Given & PaymentEngine {
  const engine: Given & PaymentEngine = {
    live: false,
    privateHosts: [],
    rateLimitPerMin: 0,
    hideSecrets: (text: string) => text,
    closing: new AbortController().signal,
    bodies: new BodyStore(options.db),
    maxAnswerBytes: Infinity,
    ...options,
    arrivals: new Map<string, Arrival>(),
    calls: new OpenCalls(options),
    turnstiles: { ask: new Turnstile(), submit: new Turnstile() },
    rules: new RulesInForce(),
    approvedPayees: new ApprovedPayees(),
    acquaintedPayees: new AcquaintedPayees(),
    changes: new EventEmitter<Record<string, [Payment]>>().setMaxListeners(0),
    worker: new PaymentWorker(() => engine),
  };
  return engine;
}
