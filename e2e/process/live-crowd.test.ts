import { expect, onTestFinished, test } from "vitest";
import { eventually, startLive } from "@/e2e/support/live";

test("a tier-0 payment settles while 100 others wait on SERV, Reppo, the owner and Kite", async () => {
  const live = await startLive({
    // Thresholds far apart, so that the crowd's sum is no split payment.
    policy: { tier1MinUsd: 1, tier2MinUsd: 400, allowanceUsd: 100_000, checkBudgetUsdPerDay: 100 },
    env: { KITE_POLL_MS: "2000", REPPO_POLL_MS: "5000", SERV_TIMEOUT_MS: "600000" },
  });
  onTestFinished(live.stop);
  const crowd = (size: number, amount: number, url = live.merchant.quoting(amount)) =>
    Promise.all(Array.from({ length: size }, () => live.submit(url, amount)));

  live.reppo.always({ ending: "ship", reads: Infinity });
  live.kite.next("session status", { pause: "before", times: 1000 });
  live.kite.next("session execute", { pause: "before", times: 2 });
  const atKite = await crowd(2, 0.02);
  const withOwner = await crowd(18, 0.03, live.merchant.route({ status: 402 }));
  const atReppo = await crowd(30, 400);
  await eventually(() => live.reppo.evaluations.length === 30 && live.kite.books().requests.length === 18);
  live.serv.always("hang");
  const atServ = await crowd(50, 2);
  await eventually(() => live.serv.requests.length === 80 && live.kite.books().paused.length >= 4);

  // None of the crowd can finish, so settling at all shows that this payment waited for none of them.
  const quick = await live.pay(live.merchant.quoting(0.01), 0.01);
  expect(quick).toMatchObject({ status: "approved", decidedTier: 0 });

  const statuses = async (ids: string[]) =>
    new Set(await Promise.all(ids.map(async (id) => (await live.receipt(id)).status)));
  expect(await statuses([...atServ, ...atReppo])).toEqual(new Set(["pending_network"]));
  expect(await statuses(withOwner)).toEqual(new Set(["pending_human"]));
  expect(await statuses(atKite)).toEqual(new Set(["paying"]));
  await eventually(() => live.webhook.delivered.length > 0);
  expect(live.webhook.delivered.map(({ kind }) => kind)).toEqual(["needs_owner"]);
  await live.server.kill();
});
