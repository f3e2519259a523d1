import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/json";
import { decimalOf } from "@/lib/core/money/currency";
import type { Bank, NewBeneficiary, Sandbox, SimulatedStatus } from "@/lib/payouts/bank";
import { ibanCheckDigits } from "@/lib/payouts/iban";
import type { AirwallexApi, ApiOptions } from "./api";
import { beneficiarySchema, postBeneficiary } from "./beneficiaries";

const POLL_MS = 500;
const MAX_STEPS = 40;
/** Well under the cap on one conversion. */
const LARGEST_CONVERSION_MINOR = 200_000_000;

/** For each target, the next move from each status. The sandbox refuses every other. */
const NEXT_MOVE: Record<SimulatedStatus, Record<string, SimulatedStatus>> = {
  SENT: { PROCESSING: "SENT" },
  PAID: { PROCESSING: "SENT", SENT: "PAID" },
  FAILED: { PROCESSING: "SENT", SENT: "FAILED", PAID: "FAILED" },
  CANCELLED: { PROCESSING: "CANCELLED" },
};

/** The statuses that show a move has happened. The sandbox can run a step ahead unasked. */
const REACHED: Record<SimulatedStatus, string[]> = {
  SENT: ["SENT", "PAID"],
  PAID: ["PAID"],
  FAILED: ["FAILED", "CANCELLED"],
  CANCELLED: ["CANCELLED"],
};

const NEW_YORK = { street: "1 Sample Street", city: "New York", state: "NY", postcode: "10001", country: "US" };
const BERLIN = { street: "Musterstrasse 1", city: "Berlin", state: "Berlin", postcode: "10115", country: "DE" };

/** Each nickname has an account of its own, since two ids for one account are searched as one. */
function sampleAccount(nickname: string, currency: "USD" | "EUR"): NewBeneficiary {
  const owner = { holder: "Sample Supplier", currency };
  const number = String(parseInt(sha256(nickname).slice(0, 8), 16)).padStart(10, "5");
  if (currency === "USD")
    return { ...owner, ...NEW_YORK, method: "LOCAL", routingCode: "021000021", accountNumber: number };
  const german = `37040044${number}`;
  const iban = `DE${ibanCheckDigits("DE", german)}${german}`;
  return { ...owner, ...BERLIN, method: "SWIFT", swiftCode: "COBADEFFXXX", accountNumber: iban };
}

export function airwallexSandbox(api: AirwallexApi, bank: Bank, wait: ApiOptions["wait"] = sleep): Sandbox {
  return {
    async moveTransfer(id, to, failureType) {
      for (let step = 0; step < MAX_STEPS; step++) {
        const status = (await bank.getTransfer(id))?.status ?? "missing";
        if (REACHED[to].includes(status)) return;
        const next = NEXT_MOVE[to][status];
        if (status === "SCHEDULED") await wait(POLL_MS);
        else if (!next) throw new TripwireError("wrong_state", `A transfer that is ${status} cannot become ${to}.`);
        else {
          const body = { next_status: next, failure_type: next === "FAILED" ? failureType : undefined };
          const path = `/simulation/transfers/${encodeURIComponent(id)}/transition`;
          // A move can answer 500 and still happen, so only the next read decides.
          await api.post(path, body, z.unknown()).catch(() => wait(POLL_MS));
        }
      }
      throw new TripwireError("unavailable", `The sandbox did not move the transfer to ${to}. Try again shortly.`);
    },

    async sampleBeneficiary(nickname, currency) {
      const named = await api.list("/beneficiaries", { nick_name: nickname }, beneficiarySchema, "numbered");
      const existing = named.find((found) => found.nickname === nickname && found.currency === currency);
      return (existing ?? (await postBeneficiary(api, sampleAccount(nickname, currency), nickname))).id;
    },

    async stageWallet({ minor, currency }) {
      for (let step = 0; step < MAX_STEPS; step++) {
        const excess = ((await bank.balances())[currency] ?? 0) - minor;
        if (excess === 0) return;
        // Too small a difference cannot be converted, so overshoot and come back.
        const size = Math.abs(excess) < 200 ? 1000 : Math.min(Math.abs(excess), LARGEST_CONVERSION_MINOR);
        const amount = decimalOf({ minor: size, currency });
        const legs =
          excess >= 200
            ? { sell_currency: currency, sell_amount: amount, buy_currency: "USD" }
            : { buy_currency: currency, buy_amount: amount, sell_currency: "USD" };
        const body = { request_id: randomUUID(), ...legs };
        await api.post("/fx/conversions/create", body, z.unknown());
      }
      throw new TripwireError("unavailable", `The sandbox's ${currency} wallet could not be staged. Try again.`);
    },
  };
}
