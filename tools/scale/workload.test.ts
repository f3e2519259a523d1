import { expect, test } from "vitest";
import { runWorkload } from "./workload";

test("a small workload pays, replaces, funds and certifies without a fault", async () => {
  expect(await runWorkload(14)).toMatchObject({
    faults: [],
    transfers: 18,
    autoReplaced: 4,
    conversions: 1,
    certified: 8,
  });
});
