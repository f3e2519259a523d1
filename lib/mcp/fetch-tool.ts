import type { CallToolResult } from "@modelcontextprotocol/server";
import { finished } from "node:stream/promises";
import { Readable } from "node:stream";
import { TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import type { Call } from "@/lib/gateway/ask-merchant";
import { purchase } from "@/lib/gateway/purchase";
import { askUnpaid, callOf } from "@/lib/gateway/quote";
import { agentIdFor, paysWithOwnerToken } from "@/lib/http/routes/callers";
import type { MerchantResponse } from "@/lib/payments/merchants";
import { isFinished } from "@/lib/payments/state/payment";
import type { Runtime } from "@/lib/runtime/runtime";
import { adviceOn, answerResult, freeAnswer } from "./answer";
import { untilCancelled } from "./cancellations";
import { FETCH_TOOL, MAX_WAIT_SECONDS } from "./payment-specs";
import { receiptResult } from "./receipt-result";
import { defineTool, type ToolContext } from "./tool";
import { follow, PROGRESS_EVERY_MS, usualWaitSeconds } from "./waiting";

const COME_BACK =
  "Do not pay another way. Call tripwire_fetch again with the same input to collect it; it will not be paid twice.";

async function freeResult(
  runtime: Runtime,
  response: MerchantResponse,
  { url, method }: Call,
  offset: number,
): Promise<CallToolResult> {
  const page = await freeAnswer(runtime, response, url.href, offset);
  // A later page is fetched anew, which only a GET can bear.
  const answer = method === "GET" ? page : { ...page, nextOffset: undefined };
  const guidance = ["The merchant asked for no payment.", ...adviceOn(answer, "tripwire_fetch with the same url")].join(
    " ",
  );
  const lines = [`FREE: nothing was paid to ${url.hostname}`, guidance];
  return answerResult(lines, { guidance, status: "free" }, answer, "A program can get it through /api/pay.");
}

/** Never pays: a model that asks for more of what it has bought does not mean to buy it again. */
async function laterPage(call: Call, offset: number, { runtime }: ToolContext): Promise<CallToolResult> {
  const instead = "offset reads on in a free answer to a GET. For one that was paid for, use tripwire_receipt.";
  if (call.method !== "GET") throw new TripwireError("invalid_request", instead);
  const asked = await askUnpaid(runtime, call);
  if ("response" in asked) return freeResult(runtime, asked.response, call, offset);
  const { quote } = asked;
  throw quote.state === "refused" && !asked.challenge
    ? new TripwireError("forbidden", quote.finding.reason)
    : new TripwireError("invalid_request", `Nothing was paid. ${instead}`);
}

async function buy(call: Call, context: ToolContext): Promise<CallToolResult> {
  const { runtime } = context;
  const { signal } = call;
  const { payment, response, isRepeat } = await purchase(runtime, call);
  if (!payment) return freeResult(runtime, response as MerchantResponse, call, 0);
  // A model is shown the stored and screened copy, never the bytes as they arrive.
  const latest = response ? await follow(payment, MAX_WAIT_SECONDS, { ...context, signal }) : payment;
  await context.requireAdmitted();
  const result = await receiptResult(runtime, latest, { isRepeat, comeBack: COME_BACK });
  // Reading to the end completes the call, so it comes last: until then a repeat joins this payment.
  if (response && isFinished(latest) && !signal.aborted)
    await finished(Readable.from(response.body).resume()).catch(() => undefined);
  return latest.code === "halted" ? { ...result, isError: true } : result;
}

export const fetchTool = defineTool(
  FETCH_TOOL,
  async ({ task, purpose, maxUsd, mandateId, tags, requestKey, waitSeconds, offset, ...request }, context) => {
    const { runtime, caller, progress } = context;
    if (paysWithOwnerToken(runtime, caller))
      throw new TripwireError("forbidden", "The owner token is no agent key. Create one on the Agents page.");
    const agentId = agentIdFor(runtime, caller, undefined);
    const usual = usualWaitSeconds(context);
    const terms = { task, purpose, maxUsd, mandateId, tags, requestKey, waitMs: (waitSeconds ?? usual) * SECOND };
    // `waitSeconds` bounds the decision. The merchant has as long as the client can be expected to listen.
    const patienceSeconds = progress ? MAX_WAIT_SECONDS : Math.max(usual, waitSeconds ?? 0);
    const ticker = setInterval(() => progress?.("Waiting for the decision or the merchant."), PROGRESS_EVERY_MS);
    return untilCancelled(context, patienceSeconds * SECOND, (signal) => {
      const call = callOf(runtime, request, { agentId, terms, signal });
      return offset ? laterPage(call, offset, context) : buy(call, context);
    }).finally(() => clearInterval(ticker));
  },
  // The gateway refuses a new request itself, and a repeat must still collect what was paid for.
  { answersHalt: true },
);
