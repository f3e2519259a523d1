import { afterAll, expect, test } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { settle } from "@/e2e/fakes/merchant/facilitator";
import { offer, v2Quote } from "@/e2e/fakes/merchant/quotes";
import { startMerchant, VENDORS } from "@/e2e/fakes/merchant/server";
import { testGateway } from "@/e2e/support/gateway";
import { recordingNotifier } from "@/e2e/support/ports";
import { policyFileText } from "@/lib/cli/init/policy-file";
import { usd } from "@/lib/core/money/usd";

const chain = await startChain();
const merchant = await startMerchant();
afterAll(() => Promise.all([chain.close(), merchant.close()]));

const PRICES = [0.002, 0.005, 0.01, 0.01, 0.02, 0.05, 0.1, 0.3, 0.35, 1.5];

function sellsAt(price: number, vendor: string): string {
  const terms = offer(price);
  const url = merchant.route(async ({ payment }) =>
    payment ? { status: 200, headers: (await settle(chain, payment, terms)).headers, body: "goods" } : v2Quote([terms]),
  );
  return url.replace("localhost", vendor);
}

test("under init's policy and no model, thirty purchases from eight new vendors are paid without a question", async () => {
  const { notifier, alerts } = recordingNotifier();
  const answers = { allowanceMicros: usd(100), capMicros: usd(10), askAboveMicros: usd(2), payees: [] };
  const { call, receiptFor } = await testGateway({
    access: { ...merchant.access, privateHosts: VENDORS, resolve: async () => [{ address: "127.0.0.1", family: 4 }] },
    env: { TRIPWIRE_PRIVATE_HOSTS: VENDORS.join(",") },
    policy: { ...JSON.parse(policyFileText(answers)), agents: {} },
    ports: { checker: undefined, panel: undefined, notifier },
  });
  const outcomes = [];
  for (let item = 0; item < 30; item++) {
    const response = await call(sellsAt(PRICES[item % 10]!, VENDORS[item % 8]!), { headers: { "tripwire-wait": "5" } });
    outcomes.push([await response.text(), (await receiptFor(response)).status]);
  }
  expect(outcomes).toEqual(Array(30).fill(["goods", "approved"]));
  expect(alerts.filter(({ kind }) => kind === "needs_owner")).toEqual([]);
}, 60_000);
