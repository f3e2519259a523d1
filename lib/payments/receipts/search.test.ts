import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import { DAY } from "@/lib/core/time";
import { listPayments, type ReceiptFilter } from "./search";

test("every filter pages through its matches once, newest first", async () => {
  const { runtime, pay, settle, clock } = await testRuntime();
  const start = clock.now();
  const ids = [
    (await pay({ purpose: "100% wool" })).id,
    (await pay({ payee: "eu.searchapi.example", agentId: "ops-agent" })).id,
  ];
  await settle(DAY);
  ids.push((await pay({ payee: "mixer.example" })).id, (await pay({ purpose: "100 woollen socks" })).id);

  async function found(filter: ReceiptFilter) {
    const places = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const page = await listPayments(runtime.db.read, { ...filter, cursor, limit: 1 });
      places.push(...page.items.map(({ id }) => ids.indexOf(id)));
      cursor = page.nextCursor;
    }
    return places;
  }
  expect(await found({})).toEqual([3, 2, 1, 0]);
  expect(await found({ status: "blocked" })).toEqual([2]);
  expect(await found({ agent: "ops-agent" })).toEqual([1]);
  expect(await found({ payee: "https://SearchAPI.example" })).toEqual([3, 1, 0]);
  expect(await found({ payee: "eu.searchapi.example" })).toEqual([1]);
  expect(await found({ payee: "not a payee" })).toEqual([]);
  expect(await found({ q: "WOOL" })).toEqual([3, 0]);
  expect(await found({ q: "100%" })).toEqual([0]);
  expect(await found({ q: ids[1], agent: "research-agent" })).toEqual([]);
  expect(await found({ from: start + DAY })).toEqual([3, 2]);
  expect(await found({ to: start + DAY })).toEqual([1, 0]);
});
