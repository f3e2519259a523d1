import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { messageOf } from "@/lib/core/errors";
import { fundReplacement } from "@/lib/payouts/lifecycle";
import { payoutWorld } from "@/e2e/support/payouts";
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

test.each([
  ["update suppliers set method = 'CASH'", "supplier_method"],
  ["update incidents set state = 'lost'", "incident_state"],
  ["update incidents set amount_minor = 0", "incident_amounts"],
  ["update incidents set state = 'escalated'", "only_escalated_has_escalation"],
  ["update payout_attempts set authority = 'agent'", "attempt_authority"],
  ["update payout_attempts set open_sends = -1", "attempt_amounts"],
  ["update payout_attempts set transfer_id = null", "confirmed_has_transfer"],
  ["update payout_attempts set state = 'paid'", "only_the_bank_says_paid"],
  ["update payout_attempts set bank_status = 'FAILED'", "only_cancelled_is_dead"],
  ["update payout_attempts set state = 'abandoned'", "abandoned_attempt_says_why"],
  ["update payout_conversions set buy_minor = 0", "conversion_amounts"],
  ["update payout_conversions set bank_id = null", "booked_has_bank_id"],
  ["delete from payout_attempts", "FOREIGN KEY"],
  ["delete from incidents", "FOREIGN KEY"],
])("the database refuses, of a funded invoice: %s", async (statement, reason) => {
  const { payouts, shortOfEuros } = await payoutWorld();
  await fundReplacement(payouts, await shortOfEuros());
  expect(await payouts.db.write((tx) => tx.sql.run(sql.raw(statement))).catch(messageOf)).toContain(reason);
});
