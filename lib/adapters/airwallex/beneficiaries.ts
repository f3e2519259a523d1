import { z } from "zod";
import { type Issue, isTripwireError, TripwireError } from "@/lib/core/errors";
import { fingerprintOf } from "@/lib/core/json";
import type { Beneficiary, NewBeneficiary } from "@/lib/payouts/bank";
import { isIban, numberAtBank } from "@/lib/payouts/iban";
import type { AirwallexApi } from "./api";

type Details = Record<string, unknown>;

const details = z.record(z.string(), z.unknown()).nullish();
const OTHER_DESTINATIONS = ["digital_wallet", "card", "stablecoin_wallet"] as const;

const destinationSchema = z.object({
  type: z.string().nullish(),
  bank_details: details,
  digital_wallet: details,
  card: details,
  stablecoin_wallet: details,
});

function filled(fields: Details | null | undefined): Details {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => (value ?? "") !== ""));
}

const compact = (value: unknown): string =>
  String(value ?? "")
    .replace(/[^a-z\d]/gi, "")
    .toUpperCase();

/** What routes the money, less the names and spellings that two entries for one account may differ in. */
function accountKeyOf(bank: Details): string | undefined {
  const number = compact(bank.iban ?? bank.account_number);
  if (!number) return undefined;
  const country = bank.iban ? number.slice(0, 2) : compact(bank.bank_country_code);
  // One account is reached by a routing code locally and by a BIC from abroad, so neither can be part of the key.
  return fingerprintOf([country, numberAtBank(country, number)]);
}

function describeDestination(wire: z.output<typeof destinationSchema>): Omit<Beneficiary, "id" | "methods"> {
  const bank = filled(wire.bank_details);
  const kinds = OTHER_DESTINATIONS.filter(
    (kind) => wire.type !== "BANK_ACCOUNT" && Object.keys(filled(wire[kind])).length > 0,
  );
  const currency = bank.account_currency?.toString();
  if (kinds.length > 0) {
    const fingerprint = fingerprintOf([wire.type ?? null, bank, kinds.map((kind) => [kind, filled(wire[kind])])]);
    const account = `${kinds.join(", ").replaceAll("_", " ")}, pinned as ${fingerprint.slice(0, 8)}`;
    return { fingerprint, accountKey: fingerprint, account, currency };
  }
  // Registered suppliers hold this fingerprint, so for a bank account it must never be worked out another way.
  const fingerprint = fingerprintOf(bank);
  const ending = String(bank.iban ?? bank.account_number ?? "").slice(-4);
  const account = `${String(bank.account_name ?? "Account").slice(0, 100)}, ${bank.bank_country_code ?? "??"} ····${ending}`;
  return { fingerprint, accountKey: accountKeyOf(bank) ?? fingerprint, account, currency };
}

export const beneficiarySchema = z
  .object({
    id: z.string().min(1).max(100),
    nickname: z.string().nullish(),
    transfer_methods: z.array(z.string()).nullish(),
    beneficiary: destinationSchema,
  })
  .transform((wire): Beneficiary & { nickname?: string } => ({
    id: wire.id,
    nickname: wire.nickname ?? undefined,
    methods: wire.transfer_methods ?? [],
    ...describeDestination(wire.beneficiary),
  }));

export function listBeneficiaries(api: AirwallexApi): Promise<Beneficiary[]> {
  return api.list("/beneficiaries", {}, beneficiarySchema, "numbered");
}

const ROUTING_TYPES: Record<string, string> = { US: "aba", GB: "sort_code", AU: "bsb", IN: "ifsc" };

function bankDetailsOf(account: NewBeneficiary): Details {
  const { holder, currency, method, accountNumber, swiftCode, routingCode, country } = account;
  const iban = isIban(accountNumber) ? accountNumber : undefined;
  const bankCountry = iban?.slice(0, 2) ?? swiftCode?.slice(4, 6) ?? country;
  if (routingCode && !ROUTING_TYPES[bankCountry]) {
    const message =
      "is taken for the US, the UK, Australia and India. Create any other such account at Airwallex, then pick it";
    throw refusedFields([{ path: "routingCode", message }]);
  }
  return filled({
    account_name: holder,
    account_currency: currency,
    bank_country_code: bankCountry,
    ...(iban ? { iban } : { account_number: accountNumber }),
    swift_code: swiftCode,
    ...(routingCode && { account_routing_type1: ROUTING_TYPES[bankCountry], account_routing_value1: routingCode }),
    ...(bankCountry === "US" &&
      method === "LOCAL" && { bank_account_category: "Checking", local_clearing_system: "ACH" }),
  });
}

/** By the last step of the bank's name for it. */
const OUR_FIELDS: Record<string, keyof NewBeneficiary> = {
  account_name: "holder",
  company_name: "holder",
  account_currency: "currency",
  transfer_methods: "method",
  iban: "accountNumber",
  account_number: "accountNumber",
  swift_code: "swiftCode",
  account_routing_value1: "routingCode",
  street_address: "street",
  city: "city",
  state: "state",
  postcode: "postcode",
  country_code: "country",
};

function refusedFields(issues: Issue[]): TripwireError {
  const faults = issues.map(({ path, message }) => `${path}: ${message}`).join("; ");
  return new TripwireError("invalid_request", `The account was not created. ${faults}`, { issues });
}

function inOurWords({ path, message }: Issue): Issue {
  return { path: OUR_FIELDS[path.slice(path.lastIndexOf(".") + 1)] ?? path, message: `${message}, says Airwallex` };
}

/** The bank makes a second beneficiary for a repeated request, so look first. */
export function postBeneficiary(api: AirwallexApi, account: NewBeneficiary, nickname?: string): Promise<Beneficiary> {
  const { holder, method, street, city, state, postcode, country } = account;
  const address = filled({ street_address: street, city, state, postcode, country_code: country });
  const beneficiary = { entity_type: "COMPANY", company_name: holder, address, bank_details: bankDetailsOf(account) };
  return api.post("/beneficiaries/create", { nickname, beneficiary, transfer_methods: [method] }, beneficiarySchema);
}

export async function createBeneficiary(api: AirwallexApi, account: NewBeneficiary): Promise<Beneficiary> {
  const wanted = fingerprintOf(bankDetailsOf(account));
  const listed = await listBeneficiaries(api);
  const existing = listed.find(
    ({ fingerprint, methods }) => fingerprint === wanted && methods.includes(account.method),
  );
  if (existing) return existing;
  return postBeneficiary(api, account).catch((error: unknown) => {
    const issues = (isTripwireError(error) && error.extras.issues) || [];
    throw issues.length > 0 ? refusedFields(issues.map(inOurWords)) : error;
  });
}
