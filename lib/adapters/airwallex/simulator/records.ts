import { z } from "zod";
import { type Currency, currencySchema } from "@/lib/core/money/currency";
import { TRANSFER_METHODS, type TransferMethod } from "@/lib/payouts/bank";

export interface Settings {
  /** What one unit of each currency costs in US dollars. */
  dollarRates: Partial<Record<Currency, number>>;
  feeMinor: Record<TransferMethod, number>;
  /** What a new transfer turns into, straight after it is answered as SCHEDULED. */
  firstStatus: string;
  /** How long FAILED shows before the refund turns it into CANCELLED. */
  failedForMs: number;
  conversionStatus: "SETTLED" | "SCHEDULED";
  pageSize: number;
}

export const transferSchema = z.object({
  request_id: z.string().min(10).max(50),
  beneficiary_id: z.string(),
  transfer_amount: z.string(),
  transfer_currency: currencySchema,
  transfer_method: z.enum(TRANSFER_METHODS),
  swift_charge_option: z.enum(["SHARED", "PAYER"]).optional(),
  reason: z.string().min(1),
  reference: z.string().min(1).max(140),
});

export interface TransferRecord extends Omit<z.output<typeof transferSchema>, "transfer_amount"> {
  id: string;
  short_reference_id: string;
  status: string;
  created_at: string;
  updated_at: string;
  transfer_amount: number;
  fee_amount: number;
  fee_currency: Currency;
  amount_payer_pays: number;
  amount_beneficiary_receives: number;
  failure?: { code?: string; message: string; details?: { type: string } };
}

export interface Deal {
  currency_pair: string;
  client_rate: number;
  buy_amount: number;
  buy_currency: Currency;
  sell_amount: number;
  sell_currency: Currency;
}

export interface ConversionRecord extends Deal {
  conversion_id: string;
  request_id: string;
  quote_id?: string;
  status: string;
  created_at: string;
}

export interface LineRecord {
  id: string;
  source_id: string;
  transaction_type: string;
  amount: number;
  fee: number;
  net: number;
  currency: Currency;
  status: string;
  created_at: string;
}

export const beneficiarySchema = z.object({
  nickname: z.string().optional(),
  transfer_methods: z.array(z.string()).min(1),
  beneficiary: z.looseObject({ bank_details: z.record(z.string(), z.unknown()).optional() }),
});

export type BeneficiaryRecord = z.output<typeof beneficiarySchema> & { id: string };

/** What the simulated bank keeps, by kind. Most are stored exactly as Airwallex would send them. */
export interface Records {
  settings: Settings;
  wallets: Partial<Record<Currency, number>>;
  transfer: TransferRecord;
  /** A failed transfer's refund, filed under the time it falls due. */
  refund: { transferId: string };
  line: LineRecord;
  beneficiary: BeneficiaryRecord;
  quote: Deal & { quote_id: string; valid_to_at: string; usage: string };
  conversion: ConversionRecord;
  subscription: { id: string; url: string; version: string; events: string[]; secret: string };
  event: { id: string; name: string; data: unknown };
}
