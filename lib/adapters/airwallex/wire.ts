import { z } from "zod";
import { type Currency, currencySchema, isCurrency, type Money, parseMinor } from "@/lib/core/money/currency";
import type { Balances, Conversion, FxQuote, ListedTransfer, Transfer, WalletLine } from "@/lib/payouts/bank";

/* Airwallex's replies, turned into Tripwire's shapes. Unknown fields are ignored. */

/** Statuses and codes reach agents inside reasons, so nothing but a plain word passes. */
export const wordSchema = z.string().transform((text) => (/^[\w.-]{1,48}$/.test(text) ? text : "UNREADABLE"));

const id = z.string().min(1).max(100);
const amount = z.union([z.number(), z.string()]);
const rate = z.coerce.number().positive();

/** The offset has no colon, and wallet lines have no offset at all. */
export const timeSchema = z
  .string()
  .transform((text) =>
    Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(text) ? text.replace(/([+-]\d\d)(\d\d)$/, "$1:$2") : `${text}Z`),
  )
  .pipe(z.number());

function money(value: string | number, currency: Currency): Money {
  const minor = parseMinor(value, currency);
  if (minor === undefined) throw new RangeError(`an amount of ${currency} has too many decimals`);
  return { minor, currency };
}

const listing = z.object({
  id,
  request_id: z.string(),
  short_reference_id: wordSchema,
  status: wordSchema,
  reference: z.string(),
});

function listed(wire: z.output<typeof listing>): ListedTransfer {
  const { id, request_id: requestId, short_reference_id: shortReference, status, reference } = wire;
  return { id, requestId, shortReference, status, reference };
}

export const listedTransferSchema = listing.transform(listed);

export const transferSchema = listing
  .extend({
    updated_at: timeSchema,
    transfer_amount: amount,
    transfer_currency: currencySchema,
    amount_beneficiary_receives: amount,
    fee_amount: amount,
    fee_currency: currencySchema,
    beneficiary_id: z.string().nullish(),
    transfer_method: z.string().nullish(),
    swift_charge_option: z.string().nullish(),
    failure: z.object({ code: wordSchema.nullish() }).nullish(),
    failure_reason: z.string().nullish(),
  })
  .transform((wire): Transfer => ({
    ...listed(wire),
    updatedAt: wire.updated_at,
    amount: money(wire.transfer_amount, wire.transfer_currency),
    received: money(wire.amount_beneficiary_receives, wire.transfer_currency),
    fee: money(wire.fee_amount, wire.fee_currency),
    chargesShared: wire.transfer_method === "SWIFT" && wire.swift_charge_option !== "PAYER",
    beneficiaryId: wire.beneficiary_id ?? undefined,
    failureCode: wire.failure?.code ?? /^\d{5}(?=:)/.exec(wire.failure_reason ?? "")?.[0],
  }));

export const balancesSchema = z
  .array(z.object({ currency: z.string(), available_amount: amount }))
  .transform((wallets): Balances => {
    const known = wallets.flatMap(({ currency, available_amount }) =>
      isCurrency(currency) ? [[currency, money(available_amount, currency).minor] as const] : [],
    );
    return Object.fromEntries(known);
  });

export const walletLineSchema = z
  .object({ id, transaction_type: wordSchema, status: wordSchema, net: amount, currency: currencySchema })
  .transform((wire): WalletLine => ({
    id: wire.id,
    type: wire.transaction_type,
    status: wire.status,
    net: money(wire.net, wire.currency),
  }));

export const rateSchema = z
  .object({ currency_pair: wordSchema, rate })
  .transform((wire) => ({ pair: wire.currency_pair, rate: wire.rate }));

const legs = { buy_amount: amount, buy_currency: currencySchema, sell_amount: amount, sell_currency: currencySchema };

export const quoteSchema = z
  .object({ quote_id: id, client_rate: rate, currency_pair: wordSchema, valid_to_at: timeSchema, ...legs })
  .transform((wire): FxQuote => ({
    id: wire.quote_id,
    buy: money(wire.buy_amount, wire.buy_currency),
    sell: money(wire.sell_amount, wire.sell_currency),
    rate: { pair: wire.currency_pair, rate: wire.client_rate },
    expiresAt: wire.valid_to_at,
  }));

export const conversionSchema = z
  .object({ conversion_id: id, request_id: z.string(), status: wordSchema, ...legs })
  .transform((wire): Conversion => ({
    id: wire.conversion_id,
    requestId: wire.request_id,
    status: wire.status,
    buy: money(wire.buy_amount, wire.buy_currency),
    sell: money(wire.sell_amount, wire.sell_currency),
  }));

const FIELD_FAULTS: Record<string, string> = { "011": "is not valid", "018": "has the wrong length" };

/** The bank names the field that it refuses only here. */
const fieldErrorSchema = z
  .object({
    source: z
      .string()
      .regex(/^[\w.]{1,100}$/)
      .catch("a field"),
    code: wordSchema,
  })
  .transform(({ source, code }) => ({ source, fault: `${FIELD_FAULTS[code] ?? "was refused"} (code ${code})` }));

export const errorSchema = z.object({
  details: z.object({ errors: z.array(fieldErrorSchema) }).catch({ errors: [] }),
  code: wordSchema,
  message: z.string().catch(""),
  source: z.string().catch(""),
});
