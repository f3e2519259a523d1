import { expect, test } from "vitest";
import { refusalOf } from "@/e2e/support/payouts";
import { testRuntime } from "@/e2e/support/runtime";
import { verifyLedger } from "@/lib/reports/verify";
import { closeIncident, fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import { readBoard } from "@/lib/payouts/views/board";
import { keywordReader } from "@/lib/payouts/suppliers/inbox/keywords";
import { listMessages, readMessage } from "@/lib/payouts/suppliers/inbox/messages";
import { requirePayouts } from "@/lib/runtime/payouts";
import { seedDemoIncidents } from "./incidents";
import { resetDemo } from "@/lib/demo/reset";

test("the seven demo incidents reach their outcomes, and a reset clears them", async () => {
  const { runtime, clock } = await testRuntime();
  const payouts = requirePayouts(runtime);
  const ids = await seedDemoIncidents(payouts);
  const on = (number: number) => ({ incidentId: ids[`ACME-${number}`]!, actor: "owner" });
  const board = () => readBoard(payouts, { show: "all", limit: 50 });
  for (const request of [1041, 1044, 1046].map(on)) {
    const [message] = await listMessages(payouts.db.read, request.incidentId);
    await readMessage(payouts, request, { messageId: message!.id, reader: keywordReader });
  }
  clock.advance(payouts.paidHoldMs);
  await runtime.tick();

  const advice = (await board()).incidents.map(
    ({ reference, summary }) => `${reference} ${summary?.recommended} ${summary?.severity}`,
  );
  expect(advice.sort()).toEqual([
    "ACME-1041 wait info",
    "ACME-1042 replace warning",
    "ACME-1043 escalate critical",
    "ACME-1044 escalate critical",
    "ACME-1045 close info",
    "ACME-1046 send_proof warning",
    "ACME-1047 fund warning",
  ]);
  for (const number of [1041, 1043, 1044, 1045, 1046, 1047]) await refusalOf(replacePayment(payouts, on(number)));
  await refusalOf(closeIncident(payouts, on(1046)));
  await replacePayment(payouts, on(1042));
  await closeIncident(payouts, on(1045));
  await fundReplacement(payouts, on(1047));
  await replacePayment(payouts, on(1047));

  const { metrics, wallets } = await board();
  expect(metrics).toMatchObject({ incidents: 7, needsOwner: 3, certified: 1, refused: 7, autoReplaced: 2 });
  expect(wallets).toContainEqual({
    balance: { minor: 100_000, currency: "EUR" },
    floor: { minor: 100_000, currency: "EUR" },
  });
  expect(await seedDemoIncidents(payouts)).toEqual(ids);
  expect(payouts.simulator?.account.books.list("transfer")).toHaveLength(9);
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });

  await resetDemo(runtime, "owner");
  expect((await board()).incidents).toEqual([]);
  expect(Object.keys(await seedDemoIncidents(payouts))).toHaveLength(7);
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});
