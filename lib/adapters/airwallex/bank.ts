import { z } from "zod";
import { DAY, isoTime } from "@/lib/core/time";
import { decimalOf } from "@/lib/core/money/currency";
import type { Integration } from "@/lib/payments/ports";
import type { Bank } from "@/lib/payouts/bank";
import type { AirwallexApi } from "./api";
import { beneficiarySchema, createBeneficiary, listBeneficiaries } from "./beneficiaries";
import {
  balancesSchema,
  conversionSchema,
  listedTransferSchema,
  quoteSchema,
  rateSchema,
  transferSchema,
  walletLineSchema,
} from "./wire";

const wireTime = (at: number): string => isoTime(at).replace(/\.\d+Z$/, "Z");

export function airwallexBank(api: AirwallexApi, integration: Integration): Bank {
  return {
    ...integration,

    createTransfer({ requestId, amount, beneficiaryId, method, reference, reason, swiftCharges }, gate) {
      // `fee_paid_by` is left to its default, the payer: naming it has been seen to fail on local dollar transfers.
      const body = {
        request_id: requestId,
        beneficiary_id: beneficiaryId,
        transfer_amount: decimalOf(amount),
        transfer_currency: amount.currency,
        source_currency: amount.currency,
        transfer_method: method,
        swift_charge_option: swiftCharges,
        reason: reason ?? "professional_business_services",
        reference,
      };
      return api.send("/transfers/create", body, transferSchema, gate);
    },

    getTransfer: (id) => api.find(`/transfers/${encodeURIComponent(id)}`, transferSchema),

    async findTransfers(requestId) {
      const found = await api.list("/transfers", { request_id: requestId }, transferSchema, "cursor");
      return found.filter((transfer) => transfer.requestId === requestId);
    },

    transfersTo(beneficiaryId, since) {
      const query = { beneficiary_id: beneficiaryId, from_created_at: wireTime(since) };
      return api.list("/transfers", query, listedTransferSchema, "cursor");
    },

    async cancelTransfer(id) {
      await api.post(`/transfers/${encodeURIComponent(id)}/cancel`, undefined, z.unknown());
    },

    getBeneficiary: (id) => api.find(`/beneficiaries/${encodeURIComponent(id)}`, beneficiarySchema),

    listBeneficiaries: () => listBeneficiaries(api),
    createBeneficiary: (account) => createBeneficiary(api, account),
    balances: () => api.get("/balances/current", {}, balancesSchema),

    walletLines: (sourceId) =>
      api.list("/financial_transactions", { source_id: sourceId }, walletLineSchema, "numbered"),

    rate(buy, sell) {
      const query = { buy_currency: buy, sell_currency: sell };
      const forThisPair = rateSchema.refine(({ pair }) => pair === buy + sell || pair === sell + buy);
      return api.get("/fx/rates/current", query, forThisPair);
    },

    quote(buy, sell, validity) {
      const body = { buy_currency: buy.currency, buy_amount: Number(decimalOf(buy)), sell_currency: sell, validity };
      return api.post("/fx/quotes/create", body, quoteSchema);
    },

    createConversion({ requestId, buy, sellCurrency, quoteId }, gate) {
      const body = {
        request_id: requestId,
        buy_currency: buy.currency,
        buy_amount: decimalOf(buy),
        sell_currency: sellCurrency,
        quote_id: quoteId,
      };
      return api.send("/fx/conversions/create", body, conversionSchema, gate);
    },

    async findConversion(requestId, requestedAt) {
      // Without both dates the list covers only the last 31 days.
      const dates = { from_created_at: wireTime(requestedAt - DAY), to_created_at: wireTime(requestedAt + DAY) };
      const query = { request_id: requestId, ...dates };
      const found = await api.list("/fx/conversions", query, conversionSchema, "numbered");
      return found.find((conversion) => conversion.requestId === requestId);
    },
  };
}
