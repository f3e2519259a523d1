import { randomUUID } from "node:crypto";
import { z } from "zod";
import { timeSchema } from "@/lib/adapters/airwallex/wire";
import { DAY } from "@/lib/core/time";
import { FAILURES } from "@/lib/payouts/decide/playbook";
import { type Account, invalidField, major, readAmount, readBody, Refusal, wireTime } from "./account";
import { type TransferRecord, transferSchema } from "./records";

const REQUEST_ID_REMEMBERED_MS = 7 * DAY;
const DEFAULT_LIST_MS = 30 * DAY;

const SIMULATED_MOVES: Record<string, string[]> = {
  SCHEDULED: ["SENT", "CANCELLED"],
  PROCESSING: ["SENT", "CANCELLED"],
  SENT: ["PAID", "FAILED"],
  PAID: ["FAILED"],
};

/** Puts a transfer in any status at all. CANCELLED returns the amount and keeps the fee. */
export function setStatus(
  account: Account,
  id: string,
  status: string,
  failure?: TransferRecord["failure"],
): TransferRecord {
  const before = account.find("transfer", id);
  const now = account.clock.now();
  const transfer = { ...before, status, updated_at: wireTime(now), failure: failure ?? before.failure };
  account.books.put("transfer", id, transfer);
  account.announce(`payout.transfer.${status.toLowerCase()}`, transfer);
  if (status === "FAILED")
    account.books.put("refund", id, { transferId: id }, { at: now + account.settings.failedForMs });
  if (status === "CANCELLED" && before.status !== "CANCELLED") {
    account.books.remove("refund", id);
    account.post(id, "PAYOUT_REVERSAL", readAmount(before.transfer_amount, before.transfer_currency, "amount"));
  }
  return transfer;
}

export function payRefundsDue(account: Account): void {
  const due = account.books.list("refund", { to: account.clock.now() });
  for (const { transferId } of due) setStatus(account, transferId, "CANCELLED");
}

export function createTransfer(account: Account, body: unknown): TransferRecord {
  const order = readBody(transferSchema, body);
  const { books, settings } = account;
  const now = account.clock.now();
  const [earlier] = books.list("transfer", { key: order.request_id, from: now - REQUEST_ID_REMEMBERED_MS });
  if (earlier)
    throw new Refusal(400, "duplicate_request_id", { details: { id: earlier.id, request_id: order.request_id } });
  if (!books.get("beneficiary", order.beneficiary_id)) throw invalidField("beneficiary_id");

  const currency = order.transfer_currency;
  const amount = readAmount(order.transfer_amount, currency, "transfer_amount");
  const feeMinor = settings.feeMinor[order.transfer_method];
  if ((account.wallets()[currency] ?? 0) < amount.minor + feeMinor) throw new Refusal(400, "balance_insufficient");

  const id = randomUUID();
  const transfer: TransferRecord = {
    ...order,
    id,
    short_reference_id: `P${wireTime(now).slice(2, 10).replaceAll("-", "")}-${id.slice(0, 7).toUpperCase()}`,
    status: "SCHEDULED",
    swift_charge_option: order.transfer_method === "SWIFT" ? (order.swift_charge_option ?? "SHARED") : undefined,
    created_at: wireTime(now),
    updated_at: wireTime(now),
    transfer_amount: major(amount),
    fee_amount: major({ minor: feeMinor, currency }),
    fee_currency: currency,
    amount_payer_pays: major({ minor: amount.minor + feeMinor, currency }),
    amount_beneficiary_receives: major(amount),
  };
  const filing = { key: order.request_id, owner: order.beneficiary_id, at: now };
  books.put("transfer", id, { ...transfer, status: settings.firstStatus }, filing);
  account.post(id, "PAYOUT", { minor: -amount.minor, currency });
  if (feeMinor > 0) account.post(id, "FEE", { minor: -feeMinor, currency });
  return transfer;
}

export function listTransfers(account: Account, query: Record<string, string>): unknown {
  const defaultFrom = "page" in query ? 0 : account.clock.now() - DEFAULT_LIST_MS;
  const from = query.from_created_at ? readBody(timeSchema, query.from_created_at) : defaultFrom;
  const search = { key: query.request_id, owner: query.beneficiary_id, from };
  return account.page(account.books.list("transfer", search), query);
}

export function cancelTransfer(account: Account, id: string): object {
  const status = account.books.get("transfer", id)?.status;
  if (!status) throw new Refusal(400, "transfer_not_found");
  if (["SENT", "PAID", "CANCELLED"].includes(status)) throw new Refusal(400, "update_unsupported");
  setStatus(account, id, "CANCELLATION_REQUESTED");
  account.books.remove("refund", id);
  account.books.put("refund", id, { transferId: id }, { at: account.clock.now() });
  return {};
}

export function simulateMove(account: Account, id: string, body: unknown): TransferRecord {
  const move = readBody(z.object({ next_status: z.string(), failure_type: z.string().nullish() }), body);
  const { next_status: next, failure_type: type = "OTHER" } = move;
  const failure = FAILURES.find((known) => known.type === type);
  if (!failure?.code) throw new Refusal(400, "bad_request");
  if (!SIMULATED_MOVES[account.find("transfer", id).status]?.includes(next)) throw new Refusal(500, "operation_failed");
  if (next !== "FAILED")
    return setStatus(account, id, next, next === "CANCELLED" ? { message: "simulation" } : undefined);
  // The sandbox gives this one type for every failure, so a client must go by the code.
  const details = { type: "INCORRECT_ROUTING" };
  return setStatus(account, id, next, { code: failure.code, message: failure.meaning, details });
}
