import { expect, onTestFinished, test } from "vitest";
import { serveHttps } from "@/e2e/fakes/merchant/server";
import { AGENT_KEY, OWNER_TOKEN } from "@/e2e/support/gateway";
import { anIntent } from "@/e2e/support/intents";
import { runTripwire, startServer } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { usd } from "@/lib/core/money/usd";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { FUNDS } from "./support/buyer";
import { startEngines } from "./support/engines";
import { paymentIn, settlingThen } from "./support/mishaps";

const { chain, tempo, x402, ways } = await startEngines();
const MOMENTS = ["before signing", "before settlement", "after settlement"] as const;

/** A way's seller, which leaves its first request of that moment unanswered. */
async function stallingAt(moment: (typeof MOMENTS)[number], way: (typeof ways)[number]) {
  const sale = { moment, way, hasStalled: false, signatures: new Set<string>(), url: "" };
  const stall = () => void (sale.hasStalled = true);
  const server = await serveHttps((request, response) => {
    const payment = paymentIn(request);
    const sell = () => way.seller.app(request, response);
    if (payment) sale.signatures.add(payment);
    if (sale.hasStalled || (moment !== "before signing" && !payment)) return sell();
    return moment === "after settlement" ? settlingThen(stall)(response, sell) : stall();
  });
  onTestFinished(server.close);
  return Object.assign(sale, { url: server.origin + way.path });
}

test("kill -9 around a send leaves one signature and at most one transfer, in every way of paying", async () => {
  const options = {
    folder: scratchFolder(),
    policy: { allowanceUsd: 10, perPaymentCapUsd: 1, knownPayees: [{ payee: "localhost", metered: true }] },
    env: {
      ...x402.env,
      TRIPWIRE_RAIL: "x402",
      X402_NETWORKS: `${chain.network},${tempo.network}`,
      X402_RPC_URLS: `${chain.network}=${chain.url},${tempo.network}=${tempo.url}`,
      X402_PERMIT2_USD: "1",
      TRIPWIRE_OWNER_TOKEN: OWNER_TOKEN,
      TRIPWIRE_AGENT_KEYS: `research-agent:${AGENT_KEY}`,
    },
  };
  const { address } = JSON.parse((await runTripwire(["wallet", "create", "--json"], options)).stdout);
  await Promise.all([chain.mint(address, FUNDS), tempo.mint(address, FUNDS)]);
  await chain.client.setBalance({ address, value: 10n ** 18n });
  expect(await runTripwire(["wallet", "approve"], options)).toMatchObject({ code: 0 });
  const first = await startServer(options);
  onTestFinished(first.stop);

  const sales = await Promise.all(ways.flatMap((way) => MOMENTS.map((moment) => stallingAt(moment, way))));
  const submit = (url: string) =>
    first.call("POST", "/api/intents", anIntent({ payee: "localhost", url, amountUsd: 0.05 }), { token: AGENT_KEY });
  const submitted = await Promise.all(sales.map(({ url }) => submit(url)));
  await expect.poll(() => sales.filter(({ hasStalled }) => !hasStalled).length).toBe(0);
  await first.kill();

  const second = await startServer(options);
  onTestFinished(second.stop);
  const read = (): Promise<Receipt[]> =>
    Promise.all(submitted.map(async ({ body }) => (await second.call("GET", `/api/receipts/${body.id}?wait=60`)).body));
  await read();
  // A Tempo transaction lives for seconds, so it may not outlast a slow restart. It must then be released.
  await tempo.advance(60);
  await expect
    .poll(async () => (await read()).filter(({ status }) => status === "payment_unknown"), { timeout: 90_000 })
    .toEqual([]);

  const receipts = await read();
  const mustBePaid = (index: number) =>
    sales[index]!.way.chain !== tempo || sales[index]!.moment !== "before settlement";
  expect(receipts.filter(({ status }, index) => mustBePaid(index) && status !== "approved")).toEqual([]);
  expect(sales.map(({ signatures }) => signatures.size)).toEqual(sales.map(() => 1));
  const booked = receipts
    .filter(({ status }) => status === "approved")
    .map(({ payment }) => `${payment!.txHash} ${usd(payment!.amountUsd!)}`);
  const moved = [...(await chain.transfersFrom(address)), ...(await tempo.transfersFrom(address))];
  expect(booked.sort()).toEqual(moved.map(({ txHash, micros }) => `${txHash} ${micros}`).sort());

  const key = (await runTripwire(["wallet", "export"], options)).stdout.trim().slice(2);
  const shown = JSON.stringify([
    receipts,
    first.printed,
    second.printed,
    (await second.call("GET", "/api/state")).body,
  ]);
  expect(
    [key, ...sales.flatMap(({ signatures }) => [...signatures])].filter((secret) => shown.includes(secret)),
  ).toEqual([]);
});
