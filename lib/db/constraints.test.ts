import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { messageOf } from "@/lib/core/errors";
import { testRuntime } from "@/e2e/support/runtime";

test.each([
  ["update payments set phase = 'owner'", "payment_state"],
  ["update payments set kind = 'gift'", "payment_kind"],
  ["update payments set counted_micros = -1", "payment_amounts"],
  ["update payments set planned_tier = 4", "payment_tiers"],
  ["update payments set code = 'declined'", "only_blocked_has_code"],
  ["update payments set status = 'blocked', code = 'declined'", "blocked_counts_nothing"],
  ["update payments set status = 'paying', phase = 'send', planned_tier = 2", "no_pass_no_payment"],
  ["update payments set policy_version = 99", "FOREIGN KEY"],
  ["update ledger_events set actor = 'owner'", "append-only"],
  ["delete from ledger_events", "append-only"],
  ["insert or replace into ledger_events select * from ledger_events where seq = 1", "append-only"],
])("the database refuses: %s", async (statement, reason) => {
  const { runtime, pay } = await testRuntime();
  expect(await pay()).toMatchObject({ status: "approved", decidedTier: 0 });
  expect(await runtime.db.write((tx) => tx.sql.run(sql.raw(statement))).catch(messageOf)).toContain(reason);
});
