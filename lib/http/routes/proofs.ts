import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { spanOf } from "@/lib/core/time";
import { route } from "@/lib/http/route";
import { proveCertificate, proveHead, proveStatement } from "@/lib/proofs/books";
import { publicKeys, rotateKey } from "@/lib/proofs/keys";
import { proveReceipt } from "@/lib/proofs/receipt";
import { paymentFor, requireCertificate } from "./callers";

const proofSchema = z.object({ jws: z.string().describe("A compact JWS, signed with EdDSA.") });

export const getKeys = route("GET /.well-known/jwks.json", {
  summary: "Every public key that has signed a proof.",
  access: "open",
  response: z.object({ keys: z.array(z.looseObject({ kid: z.string() })) }),
  handle: ({ runtime }) => publicKeys(runtime),
});

export const postKey = route("POST /api/proof-keys", {
  summary: "Sign with a new key from now on. Old proofs stay valid.",
  access: "owner",
  loosens: false,
  status: 201,
  response: z.object({ kid: z.string() }),
  handle: ({ runtime, caller }) => rotateKey(runtime, caller.id),
});

export const getReceiptProof = route("GET /api/receipts/:id/proof", {
  summary: "A signed proof of a payment as it stands.",
  access: "agent",
  response: proofSchema,
  handle: async ({ runtime, caller, params }) =>
    proveReceipt(runtime, (await paymentFor(runtime, caller, params.id)).id),
});

export const getStatementProof = route("GET /api/statements/:month/proof", {
  summary: "A signed statement for a month, such as 2027-01.",
  access: "viewer",
  response: proofSchema,
  handle({ runtime, params: { month } }) {
    if (/^2\d{3}-(0[1-9]|1[0-2])$/.test(month)) return proveStatement(runtime, spanOf("month", Date.parse(month)));
    throw new TripwireError("invalid_request", "The month must look like 2027-01.");
  },
});

export const getCertificateProof = route("GET /api/payouts/incidents/:id/certificate/proof", {
  summary: "An incident's latest certificate, signed so that anyone can check it.",
  access: "viewer",
  response: proofSchema,
  handle: async ({ runtime, params }) => proveCertificate(runtime, await requireCertificate(runtime, params.id)),
});

export const getHeadProof = route("GET /api/ledger/proof", {
  summary: "The ledger's head, signed.",
  access: "viewer",
  response: proofSchema,
  handle: ({ runtime }) => proveHead(runtime),
});
