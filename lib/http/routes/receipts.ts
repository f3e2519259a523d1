import { SECOND } from "@/lib/core/time";
import { strictObject } from "@/lib/core/validation";
import { route } from "@/lib/http/route";
import { sameAgent } from "@/lib/ladder/agent-id";
import { fullReceipt, readResponse, withExcerpts } from "@/lib/payments/receipts/responses";
import { receiptSchema } from "@/lib/payments/receipts/schema";
import { listReceipts, receiptFilterShape } from "@/lib/payments/receipts/search";
import { waitForPayment } from "@/lib/payments/receipts/wait";
import { csvName, receiptsCsv } from "@/lib/reports/csv";
import { streamOf } from "@/lib/system/streams";
import { z } from "zod";
import { onlyAgent, paymentFor } from "./callers";
import { waitQuerySchema } from "./intents";

export const list = route("GET /api/receipts", {
  summary: "List receipts, newest first, or export all that match as CSV.",
  access: "agent",
  query: strictObject({ ...receiptFilterShape, format: z.enum(["json", "csv"]).optional() }),
  response: z.object({ receipts: z.array(receiptSchema), nextCursor: z.string().nullable() }),
  async handle({ runtime, caller, query: { format, ...asked } }) {
    const own = onlyAgent(caller);
    // An agent that asks for another's payments gets none, and learns nothing of whether there are any.
    const filter =
      own === undefined
        ? asked
        : { ...asked, agent: own, ...(asked.agent && !sameAgent(asked.agent, own) && { to: 0 }) };
    if (format !== "csv") {
      const page = await listReceipts(runtime.db.read, filter, caller.role);
      return { ...page, receipts: await withExcerpts(runtime, page.receipts) };
    }
    return new Response(receiptsCsv(runtime.db.read, filter, caller.role), {
      headers: {
        "content-type": "text/csv; charset=utf-8",
        "content-disposition": `attachment; filename="${csvName(asked, runtime.clock.now())}"`,
      },
    });
  },
});

export const read = route("GET /api/receipts/:id", {
  summary: "Read a receipt, waiting for its answer if asked to.",
  access: "agent",
  query: waitQuerySchema,
  response: receiptSchema,
  async handle({ request, runtime, caller, params, query: { wait = 0 } }) {
    const payment = await paymentFor(runtime, caller, params.id);
    const latest = await waitForPayment(runtime, payment, wait * SECOND, { signal: request.signal });
    return fullReceipt(runtime, latest, caller.role);
  },
});

export const download = route("GET /api/receipts/:id/response", {
  summary: "Download all that was bought. An agent gets it sanitized; the owner gets the original.",
  access: "agent",
  query: strictObject({ version: z.enum(["original", "sanitized"]).optional() }),
  async handle({ runtime, caller, params, query }) {
    const payment = await paymentFor(runtime, caller, params.id);
    const version = caller.role === "agent" ? "sanitized" : (query.version ?? "original");
    const { contentType, body } = await readResponse(runtime, payment, version);
    return new Response(streamOf(body), {
      headers: {
        // The merchant's type is only reported: served as its own, its HTML or script could run on this origin.
        "content-type": "application/octet-stream",
        "x-original-content-type": contentType.replace(/[^\x20-\x7e]/g, ""),
        "content-disposition": `attachment; filename="${payment.id}"`,
        "content-security-policy": "sandbox; default-src 'none'",
      },
    });
  },
});
