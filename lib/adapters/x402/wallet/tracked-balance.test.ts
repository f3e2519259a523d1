import { expect, test, vi } from "vitest";
import { type Funds, TrackedBalance } from "./tracked-balance";

function tracking(funds: Funds) {
  const chain = { funds, reads: 0 };
  return { chain, balance: new TrackedBalance(async () => (chain.reads++, chain.funds)) };
}

test("payments share a reading until they have asked for half of it, or it is old", async () => {
  const { chain, balance } = tracking({ units: 100n });
  await Promise.all([balance.fundsFor(10n), balance.fundsFor(10n)]);
  await balance.fundsFor(30n);
  expect(chain.reads).toBe(1);
  await balance.fundsFor(1n);
  expect(chain.reads).toBe(2);
  vi.spyOn(performance, "now").mockReturnValueOnce(performance.now() + 10_000);
  await balance.fundsFor(1n);
  expect(chain.reads).toBe(3);
  vi.restoreAllMocks();
});

test.each([{ units: 5n }, { problem: "down" }])("a deposit after %o shows at once", async (before) => {
  const { chain, balance } = tracking(before);
  expect(await balance.fundsFor(10n)).toEqual(before);
  chain.funds = { units: 50n };
  expect(await balance.fundsFor(10n)).toEqual({ units: 50n });
});
