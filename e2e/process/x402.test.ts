import { expect, onTestFinished, test } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { selling } from "@/e2e/fakes/merchant/facilitator";
import { startOfficialMerchant } from "@/e2e/fakes/merchant/official";
import { BASE, offer } from "@/e2e/fakes/merchant/quotes";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { anIntent } from "@/e2e/support/intents";
import { runTripwire, startServer } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";

const AGENT_KEY = "agent-key-0123456789abcdef0123";
const MOMENTS = ["before signing", "before settlement", "after settlement"] as const;

test("the encrypted wallet pays the official middleware, and kill -9 around a send leaves one authorization", async () => {
  const chain = await startChain();
  const [merchant, official] = [await startMerchant(), await startOfficialMerchant(chain)];
  onTestFinished(async () => void (await Promise.all([chain, merchant, official].map((fake) => fake.close()))));
  const options = {
    folder: scratchFolder(),
    policy: { allowanceUsd: 10, perPaymentCapUsd: 1, knownPayees: ["localhost"] },
    env: {
      ...merchant.env,
      TRIPWIRE_RAIL: "x402",
      X402_NETWORKS: BASE.network,
      X402_RPC_URL: chain.url,
      TRIPWIRE_OWNER_TOKEN: "owner-token-0123456789abcdef01",
      TRIPWIRE_AGENT_KEYS: `research-agent:${AGENT_KEY}`,
    },
  };
  const { address } = JSON.parse((await runTripwire(["wallet", "create", "--json"], options)).stdout);
  const first = await startServer(options);
  onTestFinished(first.stop);
  const submit = async (url: string, query = "") =>
    (
      await first.call("POST", `/api/intents${query}`, anIntent({ payee: "localhost", url, amountUsd: 0.01 }), {
        token: AGENT_KEY,
      })
    ).body;

  const { result } = await submit(`${official.origin}/tides`, "?wait=60");
  expect(result).toMatchObject({ status: "approved", payment: { mode: "live" }, response: { body: '{"tide":"low"}' } });
  expect(chain.transfers).toMatchObject([{ from: address, txHash: result.payment.txHash }]);

  const sell = selling(chain, offer(0.01, { maxTimeoutSeconds: 300 }));
  const stalled = new Set<string>();
  const urls = MOMENTS.map((moment) =>
    merchant.route(async (request) => {
      if (stalled.has(moment) || (moment !== "before signing" && !request.payment)) return sell(request);
      if (moment === "after settlement") await sell(request);
      stalled.add(moment);
      return "hang";
    }),
  );
  const submitted = await Promise.all(urls.map((url) => submit(url)));
  await expect.poll(() => stalled.size, { timeout: 30_000 }).toBe(MOMENTS.length);
  await first.kill();

  const second = await startServer(options);
  onTestFinished(second.stop);
  const receipts = await Promise.all(
    submitted.map(async ({ id }) => (await second.call("GET", `/api/receipts/${id}?wait=60`)).body),
  );
  expect(receipts.map(({ status }) => status)).toEqual(["approved", "approved", "approved"]);
  const signatures = urls.map((url) => [...new Set(merchant.requestsTo(url).flatMap(({ payment }) => payment ?? []))]);
  expect(signatures.map(({ length }) => length)).toEqual([1, 1, 1]);
  expect(chain.transfers).toHaveLength(1 + MOMENTS.length);

  const key = (await runTripwire(["wallet", "export"], options)).stdout.trim().slice(2);
  const shown = JSON.stringify([
    receipts,
    first.printed,
    second.printed,
    (await second.call("GET", "/api/state")).body,
  ]);
  expect([key, ...signatures.flat()].filter((secret) => shown.includes(secret))).toEqual([]);
});
