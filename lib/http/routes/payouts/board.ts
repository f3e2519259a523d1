import { z } from "zod";
import { optional, strictObject } from "@/lib/core/validation";
import { hasDemoIncidents, seedDemoIncidents } from "@/lib/demo/payouts/incidents";
import { submitChange } from "@/lib/http/changes/submit";
import { route } from "@/lib/http/route";
import { previewImport } from "@/lib/payouts/invoices/import/preview";
import { MAX_IMPORT_BYTES } from "@/lib/payouts/invoices/import/sheet";
import { importInvoices, importSchema } from "@/lib/payouts/invoices/import/submit";
import { addBeneficiary, newBeneficiarySchema } from "@/lib/payouts/suppliers/beneficiaries";
import { incidentQuerySchema, readBoard } from "@/lib/payouts/views/board";
import { ownerInvoiceSchema, submitOwnerInvoice } from "@/lib/payouts/invoices/owner-invoice";
import {
  draftSupplier,
  listSuppliers,
  removeSupplier,
  requireSupplier,
  supplierSchema,
} from "@/lib/payouts/suppliers/suppliers";
import { requirePayouts } from "@/lib/runtime/payouts";

export const getBoard = route("GET /api/payouts", {
  summary: "Payout metrics, wallets, what needs the owner, and a page of incidents",
  access: "viewer",
  query: incidentQuerySchema,
  handle: ({ runtime, query }) => readBoard(requirePayouts(runtime), query),
});

export const getSuppliers = route("GET /api/payouts/suppliers", {
  summary: "List registered suppliers",
  access: "viewer",
  query: strictObject({ cursor: optional(z.string().max(300)) }),
  handle: ({ runtime, query }) => listSuppliers(requirePayouts(runtime), query.cursor),
});

export const postSupplier = route("POST /api/payouts/suppliers", {
  summary: "Register a supplier, or correct its bank details",
  access: "owner",
  body: supplierSchema,
  status: 201,
  terms: ({ runtime, body }) => draftSupplier(requirePayouts(runtime), body),
  loosens: { action: "register a supplier's bank details" },
  handle: ({ runtime, terms: draft, approval }) => submitChange(runtime, { kind: "supplier", draft }, approval),
});

export const getBeneficiaries = route("GET /api/payouts/beneficiaries", {
  summary: "List the bank's beneficiaries",
  access: "owner",
  handle: async ({ runtime }) => ({ beneficiaries: await requirePayouts(runtime).bank.listBeneficiaries() }),
});

export const postBeneficiary = route("POST /api/payouts/beneficiaries", {
  summary: "Create a beneficiary at the bank, for a supplier to be registered on",
  access: "owner",
  body: newBeneficiarySchema,
  status: 201,
  loosens: { action: "add this account at the bank" },
  handle: ({ runtime, caller, body }) => addBeneficiary(requirePayouts(runtime), body, caller.id),
});

export const deleteSupplier = route("DELETE /api/payouts/suppliers/:payee", {
  summary: "Stop paying a supplier",
  access: "owner",
  loosens: false,
  handle: ({ runtime, caller, params }) => removeSupplier(requirePayouts(runtime), params.payee, caller.id),
});

export const postInvoice = route("POST /api/payouts/invoices", {
  summary: "Enter an invoice, which climbs the ladder like an agent's",
  access: "owner",
  body: ownerInvoiceSchema,
  response: z.object({ id: z.string(), duplicate: z.boolean(), receipt: z.string(), status: z.string() }),
  status: 202,
  terms: ({ runtime, body }) => requireSupplier(requirePayouts(runtime), body.payee),
  loosens: { action: "pay this invoice" },
  async handle({ runtime, caller, body, json }) {
    const { payment, duplicate } = await submitOwnerInvoice(requirePayouts(runtime), body, caller);
    const { id, status } = payment;
    return json({ id, duplicate, receipt: `/api/receipts/${id}`, status }, { status: duplicate ? 200 : 202 });
  },
});

export const postImportPreview = route("POST /api/payouts/invoices/preview", {
  summary: "Read a CSV file of invoices, sent as the whole body, and say what importing it would do",
  access: "owner",
  query: strictObject({ decimalMark: optional(z.enum(["point", "comma"])) }),
  raw: true,
  maxBodyBytes: MAX_IMPORT_BYTES,
  loosens: false,
  handle: ({ runtime, rawBody, query }) => previewImport(requirePayouts(runtime), rawBody, query.decimalMark),
});

export const postImport = route("POST /api/payouts/invoices/import", {
  summary: "Enter the invoices of a preview, under one passkey prompt",
  access: "owner",
  body: importSchema,
  maxBodyBytes: MAX_IMPORT_BYTES,
  status: 202,
  terms: ({ runtime, body }) => {
    const payees = [...new Set(body.invoices.map(({ payee }) => payee))];
    return Promise.all(payees.map((payee) => requireSupplier(requirePayouts(runtime), payee)));
  },
  loosens: { action: "pay these invoices" },
  handle: async ({ runtime, caller, body }) => ({
    results: await importInvoices(requirePayouts(runtime), body, caller),
  }),
});

export const postDemoIncidents = route("POST /api/payouts/demo", {
  summary: "Make the seven demo incidents (simulator or sandbox only)",
  access: "owner",
  response: z.object({ incidents: z.record(z.string(), z.string()), alreadyLoaded: z.boolean() }),
  // In live mode this lists two payees.
  loosens: { action: "add the demo suppliers", when: ({ runtime }) => runtime.live },
  handle: async ({ runtime }) => ({
    alreadyLoaded: await hasDemoIncidents(runtime.db.read),
    incidents: await seedDemoIncidents(requirePayouts(runtime)),
  }),
});
