import { onTestFinished } from "vitest";
import { type Entry, offer, v2Quote } from "@/e2e/fakes/merchant/quotes";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { testGateway, type TestGatewayOptions } from "@/e2e/support/gateway";

/** A gateway and a merchant of its own. Every name resolves to that merchant, which is also `shop.example`. */
export async function scene(options: Partial<TestGatewayOptions> = {}) {
  const merchant = await startMerchant();
  onTestFinished(merchant.close);
  let connections = 0;
  merchant.listener.on("connection", () => connections++);
  const resolve = async () => [{ address: "127.0.0.1", family: 4 }];
  const access = { ...merchant.access, privateHosts: ["localhost", "shop.example"], resolve, ...options.access };
  const world = await testGateway({ ...options, access });
  const signatures: string[] = [];

  /** A URL that asks this price, and keeps the signatures that it is sent. */
  const selling = (priceUsd: number, terms?: Entry) =>
    merchant.route(({ payment }) => {
      if (!payment) return v2Quote([offer(priceUsd, terms)]);
      signatures.push(payment);
      return { status: 200 };
    });

  return {
    ...world,
    merchant,
    selling,
    free: (host = "localhost") => merchant.route({ status: 200 }).replace("localhost", host),
    connections: () => connections,
    signed: () => signatures.length,
  };
}
