import { AirwallexApi } from "@/lib/adapters/airwallex/api";
import { airwallexBank } from "@/lib/adapters/airwallex/bank";
import type { TransferRecord } from "@/lib/adapters/airwallex/simulator/records";
import { AirwallexSimulator, SIMULATED_LOGIN } from "@/lib/adapters/airwallex/simulator/simulator";
import { simulateMove } from "@/lib/adapters/airwallex/simulator/transfers";
import type { Transport, WireReply, WireRequest } from "@/lib/adapters/airwallex/transport";
import { verifyDelivery } from "@/lib/adapters/airwallex/webhook";
import { MINUTE, SECOND } from "@/lib/core/time";
import type { Bank, BankEvent } from "@/lib/payouts/bank";
import type { Life } from "./scheduler";
import type { Stage } from "./stage";

const WEBHOOK_SECRET = "simulated webhook secret";
const LANDS_WITHIN_MS = MINUTE;
/** Too few euros for a replacement, so that one needs a conversion. */
const NEAR_THE_FLOOR_MINOR = 98_000;
const MOVES_MONEY = ["/transfers/create", "/fx/conversions/create"];
const FAILURES = [
  "CHANNEL_TIMEOUT",
  "CHANNEL_TIMEOUT",
  "SYSTEM_ERROR",
  "ACCOUNT_CLOSED",
  "DUPLICATION_RETURN",
] as const;

/** The simulated Airwallex behind a faulty network, driven by the real client. */
export class FakeBank {
  readonly simulator: AirwallexSimulator;
  /** What each invoice is for, by its reference. */
  readonly owed = new Map<string, { amount: number; currency: string }>();
  private readonly undelivered: BankEvent[] = [];

  constructor(
    private readonly stage: Stage,
    path: string,
  ) {
    this.simulator = new AirwallexSimulator(path, stage.clock);
    this.simulator.account.configure({ failedForMs: stage.dice.pick([0, 20 * SECOND]) });
  }

  /** With no server's life, the client is for setting up and meets no faults. */
  apiFor(life?: Life): AirwallexApi {
    const transport: Transport = life ? (request) => this.carry(life, request) : this.simulator.transport;
    return new AirwallexApi({ ...SIMULATED_LOGIN, transport, clock: this.stage.clock, wait: async () => undefined });
  }

  portFor(life?: Life): Bank {
    return airwallexBank(this.apiFor(life), { name: "Airwallex", mode: "mock" });
  }

  transfers(): TransferRecord[] {
    return this.simulator.account.books.list("transfer");
  }

  /** Takes one transfer a stage on. While there are faults it may fail, even after it was paid. */
  moveOne(): boolean {
    const { dice, scheduler, trace } = this.stage;
    const stormy = scheduler.faultRate > 0;
    const movable = ["PROCESSING", "SENT", ...(stormy && dice.chance(0.15) ? ["PAID"] : [])];
    const transfer = dice.pick(this.transfers().filter(({ status }) => movable.includes(status)));
    if (!transfer) return false;
    const { account } = this.simulator;
    const { id, status, reference } = transfer;
    const fails = status === "PAID" || (stormy && dice.chance(0.55));
    const next = status === "PROCESSING" ? "SENT" : fails ? "FAILED" : "PAID";
    simulateMove(account, id, { next_status: next, failure_type: dice.pick(FAILURES) });
    if (next === "FAILED" && dice.chance(0.5)) account.setBalance({ minor: NEAR_THE_FLOOR_MINOR, currency: "EUR" });
    trace.reach(`bank: ${status} to ${next}`, reference);
    return true;
  }

  /** Webhooks come in any order, and may be lost or come again. */
  nextWebhook(): BankEvent | undefined {
    const { clock, dice, scheduler } = this.stage;
    for (const delivery of this.simulator.takeDeliveries(WEBHOOK_SECRET)) {
      if (!scheduler.strikes("webhook lost", 5))
        this.undelivered.push(verifyDelivery(WEBHOOK_SECRET, delivery, clock.now()));
    }
    const event = dice.pick(this.undelivered);
    if (event && !scheduler.strikes("webhook repeated", 5)) this.undelivered.splice(this.undelivered.indexOf(event), 1);
    return event;
  }

  private carry(life: Life, request: WireRequest): Promise<WireReply> {
    const { scheduler, trace, watcher } = this.stage;
    const movesMoney = MOVES_MONEY.includes(request.path);
    const land = async (): Promise<WireReply> => {
      if (scheduler.strikes("bank answers 429")) return { status: 429, text: "{}" };
      const reply = await this.simulator.transport(request);
      if (movesMoney && reply.status === 201) this.audit(request.path);
      return scheduler.strikes("bank answers 500 after acting") ? { status: 500, text: "{}" } : reply;
    };
    if (!movesMoney) return scheduler.call(life, { name: "bank read", land });
    const { request_id } = request.body as { request_id: string };
    trace.require(
      watcher.hasBankRequest(request_id),
      "At most once: the bank was sent a request that was not committed.",
    );
    return scheduler.call(life, { name: "bank order", land, landsWithinMs: LANDS_WITHIN_MS, mayRepeat: true });
  }

  private audit(path: string): void {
    const { trace, watcher } = this.stage;
    const transfers = this.transfers();
    const newest = transfers.at(-1);
    if (path.startsWith("/fx/") || !newest) {
      trace.reach("bank: conversion booked");
      const returned = transfers.filter(({ status }) => status === "CANCELLED").length;
      const conversions = this.simulator.account.books.list("conversion").length;
      return trace.require(
        conversions <= returned,
        "At most once: there are more conversions than returned transfers.",
      );
    }
    const { reference, transfer_amount, transfer_currency } = newest;
    const siblings = transfers.filter((transfer) => transfer.reference === reference);
    trace.reach(siblings.length > 1 ? "bank: replacement made" : "bank: transfer made", reference);
    const standing = siblings.filter(({ status }) => status !== "CANCELLED");
    trace.require(standing.length <= 1, `At most once: ${reference} has two transfers that are not cancelled.`);
    const owed = this.owed.get(reference);
    const asOwed = owed?.amount === transfer_amount && owed.currency === transfer_currency;
    trace.require(asOwed, `What was checked is what is paid: ${reference} was sent for another amount.`);
    const [payment] = watcher.where(
      (seen) => seen.reference === reference && seen.details.sending !== undefined && seen.countedMicros > 0,
    );
    trace.require(payment !== undefined, `No pass, no payment: ${reference} was sent with no payment counted for it.`);
  }
}
