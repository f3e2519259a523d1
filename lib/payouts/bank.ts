import type { z } from "zod";
import type { Currency, Money, Rate } from "@/lib/core/money/currency";
import type { Integration } from "@/lib/payments/ports";
import type { newBeneficiarySchema } from "./suppliers/beneficiaries";

export const TRANSFER_METHODS = ["LOCAL", "SWIFT"] as const;
export type TransferMethod = (typeof TRANSFER_METHODS)[number];

/** Those of the bank's reasons that a supplier's invoice can have. */
export const TRANSFER_REASONS = {
  professional_business_services: "Professional services",
  goods_purchased: "Goods",
  technical_services: "Technical services",
  other_services: "Other services",
  business_expenses: "Business expenses",
  freight: "Freight",
  construction: "Construction",
  commission: "Commission",
  education_training: "Training",
  travel: "Travel",
  real_estate: "Real estate",
} as const;
export type TransferReason = keyof typeof TRANSFER_REASONS;

export interface TransferOrder {
  requestId: string;
  amount: Money;
  beneficiaryId: string;
  method: TransferMethod;
  /** Shown to the supplier. */
  reference: string;
  /** Professional services, unless given. */
  reason?: string;
  /** Who pays the banks along the way. The bank's own default is SHARED. */
  swiftCharges?: "PAYER" | "SHARED";
}

export interface Transfer {
  id: string;
  requestId: string;
  shortReference: string;
  /** The bank's own word, which may be one that nobody has seen. */
  status: string;
  updatedAt: number;
  amount: Money;
  received: Money;
  fee: Money;
  /** Banks along the way may keep part of `received`, and do not say how much. */
  chargesShared: boolean;
  beneficiaryId?: string;
  reference: string;
  failureCode?: string;
}

/** Without its amounts: a transfer that somebody else made may be in a currency that Tripwire does not know. */
export type ListedTransfer = Pick<Transfer, "id" | "requestId" | "shortReference" | "status" | "reference">;

export interface Beneficiary {
  id: string;
  /** Changes whenever the account behind the id does. */
  fingerprint: string;
  /** The same for every id that leads to this account, whatever its holder is called there. */
  accountKey: string;
  /** Enough for a person to recognise it: the holder, the country and the last four characters. */
  account: string;
  currency?: string;
  methods: string[];
}

/** A company's bank account, named by its IBAN or by its number. */
export type NewBeneficiary = z.output<typeof newBeneficiarySchema>;

export interface WalletLine {
  id: string;
  type: string;
  status: string;
  /** Its whole effect on the wallet: a debit is negative. */
  net: Money;
}

export type Balances = Partial<Record<Currency, number>>;

export interface FxQuote {
  id: string;
  buy: Money;
  sell: Money;
  rate: Rate;
  expiresAt: number;
}

export interface ConversionOrder {
  requestId: string;
  buy: Money;
  sellCurrency: Currency;
  /** Without one, the market rate applies. */
  quoteId?: string;
}

export interface Conversion {
  id: string;
  requestId: string;
  status: string;
  buy: Money;
  sell: Money;
}

export type Sent<Created> =
  | { state: "created"; created: Created }
  /** The bank said no to this call. That says nothing about an earlier one that went unanswered. */
  | { state: "refused"; code: string; /** The fields that it faulted. */ detail?: string }
  /** This call provably never reached the bank's books. */
  | { state: "not_sent"; reason: string }
  /** It may exist, now or shortly. A repeated request id also ends here. */
  | { state: "unknown"; reason: string };

/** Asked immediately before each request leaves, so also after every wait. False holds it back. */
export type SendGate = () => Promise<boolean>;

/** Reads throw when the bank cannot be asked. The two calls that move money answer with `Sent` instead. */
export interface Bank extends Integration {
  createTransfer(order: TransferOrder, gate: SendGate): Promise<Sent<Transfer>>;
  getTransfer(id: string): Promise<Transfer | undefined>;
  /** However old. One empty answer proves nothing: a new transfer can be missing for a moment. */
  findTransfers(requestId: string): Promise<Transfer[]>;
  transfersTo(beneficiaryId: string, since: number): Promise<ListedTransfer[]>;
  /** Only asks: the transfer must be read again. */
  cancelTransfer(id: string): Promise<void>;
  getBeneficiary(id: string): Promise<Beneficiary | undefined>;
  listBeneficiaries(): Promise<Beneficiary[]>;
  /** Safe to repeat: one that is already there is returned. */
  createBeneficiary(account: NewBeneficiary): Promise<Beneficiary>;
  balances(): Promise<Balances>;
  walletLines(sourceId: string): Promise<WalletLine[]>;
  rate(buy: Currency, sell: Currency): Promise<Rate>;
  quote(buy: Money, sell: Currency, validity: "MIN_1" | "MIN_15"): Promise<FxQuote>;
  createConversion(order: ConversionOrder, gate: SendGate): Promise<Sent<Conversion>>;
  findConversion(requestId: string, requestedAt: number): Promise<Conversion | undefined>;
}

export const SIMULATED_STATUSES = ["SENT", "PAID", "FAILED", "CANCELLED"] as const;
export type SimulatedStatus = (typeof SIMULATED_STATUSES)[number];

/** What a bank that moves no real money also allows. Production has none. */
export interface Sandbox {
  /** Takes the transfer through whatever statuses lie between. */
  moveTransfer(id: string, to: SimulatedStatus, failureType?: string): Promise<void>;
  /** The id of the sample US or German account with this nickname, which is created if it is missing. */
  sampleBeneficiary(nickname: string, currency: "USD" | "EUR"): Promise<string>;
  /** Converts from or into US dollars until the wallet holds this much. */
  stageWallet(target: Money): Promise<void>;
}

/** A webhook whose signature held. What it claims is never applied: it only says where to look. */
export interface BankEvent {
  id: string;
  name: string;
  transferId?: string;
  /** Of a conversion. */
  requestId?: string;
  claimedStatus?: string;
}
