import { eq } from "drizzle-orm";
import { attempts, bankEvents, conversions, sealedBankEvents } from "@/lib/db/schema/payouts";
import { reassess } from "@/lib/payouts/decide/assessment";
import type { BankEvent } from "@/lib/payouts/bank";
import type { Payouts } from "@/lib/payouts/context";
import { lookUpConversion } from "./conversion-sync";
import type { SyncOutcome } from "./order";
import { applyTransfer } from "./transfer-sync";

export type EventOutcome = SyncOutcome | "unknown_transfer" | "ignored" | "duplicate";

interface Finding {
  outcome: EventOutcome;
  incidentId?: string;
}

async function reread(payouts: Payouts, event: BankEvent): Promise<Finding> {
  const { db, bank } = payouts;
  if (event.requestId) {
    const [conversion] = await db.read.select().from(conversions).where(eq(conversions.requestId, event.requestId));
    if (conversion)
      return { outcome: await lookUpConversion(payouts, conversion, event), incidentId: conversion.incidentId };
  }
  if (!event.transferId) return { outcome: "ignored" };
  const transfer = await bank.getTransfer(event.transferId);
  if (!transfer) return { outcome: "unknown_transfer" };
  const [attempt] = await db.read.select().from(attempts).where(eq(attempts.requestId, transfer.requestId));
  if (!attempt) return { outcome: "unknown_transfer" };
  return { outcome: await applyTransfer(payouts, attempt, transfer, event), incidentId: attempt.incidentId };
}

/** Treats a verified webhook as a hint to read the bank. If that read throws, nothing is marked, so the retry is taken. */
export async function takeBankEvent(payouts: Payouts, event: BankEvent): Promise<EventOutcome> {
  const { db, ledger } = payouts;
  const { id, name, claimedStatus } = event;
  const [seen] = await db.read.select({ id: bankEvents.id }).from(bankEvents).where(eq(bankEvents.id, id));
  if (seen) return "duplicate";

  const { outcome, incidentId } = await reread(payouts, event);
  const isFirst = await db.write(async (tx) => {
    const values = { id, name, incidentId, outcome, receivedAt: tx.now };
    const [row] = await tx.sql.insert(bankEvents).values(values).onConflictDoNothing().returning();
    if (!row) return false;
    const text = `Webhook ${name}. Reading the bank found: ${outcome.replaceAll("_", " ")}.`;
    const data = { eventId: id, name, claimedStatus, outcome, text };
    const received = { type: "webhook.received", actor: "system", topic: incidentId, data };
    await ledger.seal(tx, sealedBankEvents, row, received);
    return true;
  });
  if (incidentId && outcome !== "no_change") await reassess(payouts, incidentId);
  return isFirst ? outcome : "duplicate";
}
