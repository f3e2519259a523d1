import { canonicalJson } from "@/lib/core/json";
import { MINUTE, SECOND } from "@/lib/core/time";
import type { Clearance, Order, PreparedPayment, Quote, Rail, RailOutcome } from "@/lib/payments/rail";
import { isCall, paidAnswer, takesIdentifier } from "./goods";
import type { Life } from "./scheduler";
import type { Stage } from "./stage";

const CALL_LANDS_WITHIN_MS = 45 * SECOND;
const SIGNATURE_LIFE_MS = 2 * MINUTE;

type PayRequest = { paymentId: string; url: string; micros: number; payTo: string; nonce: number; onSession: boolean };

/** A merchant's way of being paid. It outlives every server, and writes what it charges into the books. */
export abstract class FakeRail {
  /** What it may yet charge for, or drop, with nobody calling. */
  protected readonly undecided = new Map<number, PayRequest>();
  private nonces = 0;

  constructor(protected readonly stage: Stage) {}

  abstract readonly resendIsSafe: boolean;
  protected abstract validUntil(): number | undefined;
  protected abstract send(
    life: Life,
    request: PayRequest,
    prepared: PreparedPayment,
    isFirst: boolean,
  ): Promise<RailOutcome>;
  protected abstract statusOf(request: PayRequest, prepared: PreparedPayment): RailOutcome;
  protected abstract decide(request: PayRequest, charges: boolean): void;

  /** False when nothing is undecided. */
  decideOne(): boolean {
    const request = this.stage.dice.pick([...this.undecided.values()]);
    if (!request) return false;
    this.undecided.delete(request.nonce);
    this.decide(request, this.stage.dice.chance(0.7));
    return true;
  }

  portFor(life: Life): Rail {
    const { scheduler } = this.stage;
    return {
      name: "Simulated rail",
      mode: "mock",
      resendIsSafe: this.resendIsSafe,
      quote: (order) => scheduler.call(life, { name: "quote", land: () => this.quote(order) }),
      prepare: async (clearance) => ({ state: "ready", sign: () => this.prepare(clearance) }),
      send: async (prepared, attempt) => {
        const request = this.checked(prepared);
        const outcome = await this.send(life, request, prepared, attempt === "first");
        const isAnswered =
          outcome.state === "paid" && isCall(request.url) && (attempt === "first" || prepared.replaysAnswer);
        return isAnswered ? { ...outcome, response: paidAnswer(this.stage, request.url) } : outcome;
      },
      lookup: (prepared) =>
        scheduler.call(life, { name: "lookup", land: () => this.statusOf(prepared.request as PayRequest, prepared) }),
    };
  }

  protected charge({ paymentId, url, micros }: PayRequest): RailOutcome {
    const { books, trace, watcher } = this.stage;
    const name = watcher.payments.get(paymentId)?.name;
    const bought = isCall(url) ? paymentId : url;
    trace.reach("rail: charged", name);
    trace.require(!books.bought.has(bought), `At most once: ${name} was charged for a purchase that was already paid.`);
    books.bought.add(bought);
    books.of(paymentId).chargedMicros += micros;
    return { state: "paid", amountMicros: micros };
  }

  private quote({ paymentId, payee, maxMicros, request }: Order): Quote {
    const { books, dice, scheduler } = this.stage;
    const raised = scheduler.strikes("price above the ceiling");
    const priceMicros = raised ? maxMicros * 2 : maxMicros - dice.pick([0, 0, 10_000]);
    const wallet = scheduler.strikes("merchant changes its wallet") ? dice.between(100, 999) : payee.length;
    const payTo = `0x${String(wallet).padStart(40, "a")}`;
    books.of(paymentId || (request?.url ?? "")).quotes.push({ priceMicros, payTo });
    return {
      state: "priced",
      priceMicros,
      binding: this.resendIsSafe || dice.chance(0.5),
      payTo: [payTo],
      summary: {},
      terms: {},
    };
  }

  private prepare({ order, quote, sessionId }: Clearance): PreparedPayment {
    const micros = quote?.state === "priced" ? quote.priceMicros : order.maxMicros;
    const request: PayRequest = {
      paymentId: order.paymentId,
      url: order.request?.url ?? "",
      micros,
      payTo: quote?.payTo?.[0] ?? "",
      nonce: ++this.nonces,
      onSession: sessionId !== undefined,
    };
    const replaysAnswer = this.resendIsSafe && takesIdentifier(request.url);
    return { request, callLandsWithinMs: CALL_LANDS_WITHIN_MS, validUntil: this.validUntil(), replaysAnswer };
  }

  private checked(prepared: PreparedPayment): PayRequest {
    const { books, trace, watcher } = this.stage;
    const request = prepared.request as PayRequest;
    const payment = watcher.payments.get(request.paymentId);
    const committed = payment?.details.sending?.prepared.request;
    trace.require(
      canonicalJson(committed ?? null) === canonicalJson(request),
      `At most once: ${payment?.name} sent a request that was not the committed one.`,
    );
    const dealings = books.of(request.paymentId);
    const counted = ++dealings.sends <= (payment?.details.sending?.attempts ?? 0);
    trace.require(counted, `At most once: ${payment?.name} was sent more often than was committed.`);
    const quotes = books.quotesFor(request.paymentId, request.url);
    const quoted = quotes.some(({ priceMicros, payTo }) => priceMicros === request.micros && payTo === request.payTo);
    const withinCeiling = request.micros <= (payment?.amountMicros ?? 0);
    trace.require(
      withinCeiling && (quoted || dealings.passed === 3),
      `What was checked is what is paid: ${payment?.name} sent other terms.`,
    );
    return request;
  }
}

/** Like Kite: the allowance charges a key once. On a session every call can charge, so a repeat looks first. */
export class WalletRail extends FakeRail {
  readonly resendIsSafe = false;

  protected validUntil(): undefined {
    return undefined;
  }

  protected send(life: Life, request: PayRequest, _prepared: PreparedPayment, isFirst: boolean): Promise<RailOutcome> {
    const { books, clock, scheduler } = this.stage;
    const dealings = books.of(request.paymentId);
    const isTaken = (): boolean => dealings.chargedMicros > 0 || dealings.held;
    if (!isFirst && request.onSession && isTaken()) {
      return scheduler.call(life, { name: "lookup", land: () => ({ state: "unknown" }) });
    }
    const exposure = { until: clock.now() + CALL_LANDS_WITHIN_MS };
    dealings.exposures.add(exposure);
    const land = (): RailOutcome => {
      dealings.exposures.delete(exposure);
      if (!request.onSession && isTaken()) return this.statusOf(request);
      if (scheduler.strikes("wallet refuses", 3)) {
        dealings.causes.add("payment_failed");
        return { state: isFirst ? "not_paid" : "unknown" };
      }
      if (!scheduler.strikes("wallet holds the payment", 3)) return this.charge(request);
      dealings.held = true;
      this.undecided.set(request.nonce, request);
      return { state: "held" };
    };
    return scheduler.call(life, { name: "send", land, landsWithinMs: CALL_LANDS_WITHIN_MS });
  }

  protected statusOf({ paymentId }: PayRequest): RailOutcome {
    const { chargedMicros, held } = this.stage.books.of(paymentId);
    return chargedMicros > 0 ? { state: "paid", amountMicros: chargedMicros } : { state: held ? "held" : "unknown" };
  }

  protected decide(request: PayRequest, charges: boolean): void {
    this.stage.books.of(request.paymentId).held = false;
    if (charges) this.charge(request);
  }
}

/** Like x402: a signature settles once, and whoever holds it can settle it until it expires, whatever they answered. */
export class SignatureRail extends FakeRail {
  readonly resendIsSafe = true;
  private readonly expiries = new Map<number, number>();
  private readonly used = new Set<number>();

  protected validUntil(): number {
    return this.stage.clock.now() + SIGNATURE_LIFE_MS;
  }

  protected send(life: Life, request: PayRequest, prepared: PreparedPayment): Promise<RailOutcome> {
    const { books, scheduler } = this.stage;
    const until = prepared.validUntil ?? 0;
    this.expiries.set(request.nonce, until);
    books.of(request.paymentId).exposures.add({ until });
    const land = (): RailOutcome => {
      if (scheduler.strikes("merchant keeps the signature for later", 5)) this.undecided.set(request.nonce, request);
      else this.decide(request, true);
      return this.statusOf(request, prepared);
    };
    return scheduler.call(life, { name: "send", land, landsWithinMs: CALL_LANDS_WITHIN_MS, mayRepeat: true });
  }

  protected statusOf({ paymentId, nonce, micros }: PayRequest, { validUntil = 0 }: PreparedPayment): RailOutcome {
    if (this.used.has(nonce)) return { state: "paid", amountMicros: micros };
    if (this.stage.clock.now() < validUntil) return { state: "unknown" };
    this.stage.books.of(paymentId).causes.add("payment_failed");
    return { state: "not_paid" };
  }

  protected decide(request: PayRequest, charges: boolean): void {
    const { nonce } = request;
    if (!charges || this.used.has(nonce) || this.stage.clock.now() >= (this.expiries.get(nonce) ?? 0)) return;
    this.used.add(nonce);
    this.charge(request);
  }
}
