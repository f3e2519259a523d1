import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { decodePaymentSignatureHeader } from "@x402/core/http";
import type { FakeChain } from "@/e2e/fakes/merchant/chain";
import { settle } from "@/e2e/fakes/merchant/facilitator";
import { offer, v2Quote } from "@/e2e/fakes/merchant/quotes";
import { serveHttps } from "@/e2e/fakes/merchant/server";
import type { Server } from "@/e2e/support/server";
import { TOKENS } from "@/e2e/support/tokens";
import type { Receipt } from "@/lib/payments/receipts/schema";

const TERMS = offer(0.01, { maxTimeoutSeconds: 300 });
const WITH_IDENTIFIER = { extensions: { "payment-identifier": { info: { required: true }, schema: {} } } };
const PAUSE_MS = 80;
/** Tripwire's own limit on sending one request. */
const MOST_SENDS = 3;

/** One call of a program that sends no key, however many tries it takes. */
interface Call {
  url: string;
  takesIdentifier: boolean;
  goods: string;
  /** Every payment header that the merchant was sent for it. */
  signed: Set<string>;
  /** How often the merchant began its answer. */
  answers: number;
  /** Each receipt that the caller was told of, and whether as paid. */
  told: { id: string; isPaid: boolean }[];
  /** How each try that failed was cut off. */
  cuts: ("before" | "during")[];
  got?: "goods" | "refusal";
}

/** Callers of the gateway, and a merchant that answers in two halves, so that a kill can fall between them. */
export async function startGatewayCalls(chain: FakeChain) {
  const calls: Call[] = [];
  const unanswered: Call[] = [];
  const settled = new Map<string, ReturnType<typeof settle>>();

  function settleOnce(payment: string) {
    const { extensions } = decodePaymentSignatureHeader(payment);
    const id = (extensions?.["payment-identifier"] as { info: { id: string } } | undefined)?.info.id;
    if (id === undefined) return settle(chain, payment, TERMS);
    if (!settled.has(id)) settled.set(id, settle(chain, payment, TERMS));
    return settled.get(id)!;
  }

  const merchant = await serveHttps(async ({ url = "", headers }, response) => {
    const call = calls[Number(url.split("/").at(-1))]!;
    const payment = headers["payment-signature"]?.toString();
    if (payment) call.signed.add(payment);
    const receipt = payment ? await settleOnce(payment) : undefined;
    const quote = v2Quote([TERMS], call.takesIdentifier ? WITH_IDENTIFIER : {});
    if (!receipt?.success) return void response.writeHead(402, quote.headers).end();
    call.answers++;
    const half = call.goods.length >> 1;
    response.writeHead(200, { "content-type": "text/plain", ...receipt.headers }).write(call.goods.slice(0, half));
    await sleep(PAUSE_MS);
    response.end(call.goods.slice(half));
  });

  function newCall(): Call {
    const number = calls.length;
    // Every third answer is too large for a row, and becomes a file.
    const goods = `Tide table ${number}.\n`.repeat(number % 3 === 0 ? 4000 : 4);
    const url = `${merchant.origin}/calls/${number}`;
    calls.push({ url, takesIdentifier: number % 2 === 0, goods, signed: new Set(), answers: 0, told: [], cuts: [] });
    return calls[number]!;
  }

  /** Like an SDK, it is left to try again after a lost connection or a cut answer. So is one that is told to wait. */
  async function tryOnce(server: Server, call = newCall()) {
    const headers = { authorization: `Bearer ${TOKENS.agent}` };
    const response = await fetch(call.url.replace("https://", `${server.url}/api/pay/`), { headers }).catch(() => null);
    const [id, status] = ["receipt", "status"].map((name) => response?.headers.get(`tripwire-${name}`));
    if (id) call.told.push({ id, isPaid: status === "approved" });
    const text = await response?.text().catch(() => undefined);
    if (text === undefined) call.cuts.push(response ? "during" : "before");
    else if (response?.ok) {
      assert.equal(text, call.goods, `an answer that ends well is whole: ${call.url}`);
      call.got = "goods";
    } else if (status !== "paying") call.got = "refusal";
    if (!call.got) unanswered.push(call);
  }

  const retryAll = (server: Server) => Promise.all(unanswered.splice(0).map((call) => tryOnce(server, call)));

  /** `wasCharged` asks the chain. Returns a line for the report. */
  function audit(
    receipts: Receipt[],
    wasCharged: (payment: string) => boolean,
    sendsOf: (id: string) => number,
  ): string {
    for (const { url, signed, told, got, takesIdentifier } of calls) {
      const own = receipts.filter(({ intent }) => intent.url === url);
      assert.equal(own.length, 1, `one receipt a call: ${url}`);
      assert.ok(signed.size <= 1, `one authorization a call: ${url}`);
      const { id, status } = own[0]!;
      for (const earlier of told) {
        assert.equal(earlier.id, id, `what was acknowledged survives: ${url}`);
        if (earlier.isPaid) assert.equal(status, "approved", `what was answered as paid stays paid: ${url}`);
      }
      const charged = [...signed].some(wasCharged);
      const fitting = [charged ? "approved" : "blocked", "payment_unknown"];
      assert.ok(fitting.includes(status), `${url} is ${status}, and was ${charged ? "" : "not "}charged`);
      if (charged && takesIdentifier && sendsOf(id) < MOST_SENDS)
        assert.equal(got, "goods", `a lost answer is collected by its identifier: ${url}`);
    }
    const count = (wanted: (call: Call) => boolean) => calls.filter(wanted).length;
    const [before, during] = (["before", "during"] as const).map((when) => count(({ cuts }) => cuts.includes(when)));
    const collected = count(({ answers, got }) => answers > 1 && got === "goods");
    assert.ok(before && during && collected, "kills fell before and during answers, and one was collected again");
    const without = (identifier: boolean) =>
      count((call) => call.got !== "goods" && call.takesIdentifier === identifier);
    return [
      `${calls.length} gateway calls without a key: ${before} cut before the answer and ${during} during it.`,
      `${collected} lost answers were collected by payment identifier.`,
      `${without(false)} calls got no answer from a merchant that takes none, and ${without(true)} from one that does.`,
    ].join(" ");
  }

  return { origin: merchant.origin, close: merchant.close, unanswered, tryOnce, retryAll, audit };
}
