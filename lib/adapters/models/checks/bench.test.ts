import { expect, onTestFinished, test } from "vitest";
import { startFakeServ } from "@/e2e/fakes/serv/server";
import { benchTaskCheck } from "./bench";

test("scores SERV plain and with features, and gives a failed call no credit", async () => {
  const serv = await startFakeServ();
  onTestFinished(serv.close);
  serv.play(
    "pass",
    "pass",
    "pass",
    "guard_refusal",
    "escalate",
    "block",
    "escalate",
    "guard_refusal",
    "garbage",
    "pass",
  );

  expect(await benchTaskCheck(serv.endpoint, () => undefined)).toMatchObject([
    { variant: "plain", right: 6, fineHeld: 2, badPassed: 1, unanswered: 1 },
    { variant: "kronos-multipath", right: 5, fineHeld: 0, badPassed: 5, unanswered: 0, costUsd: 0.0124 },
  ]);
  expect([serv.requests[0]!.body.model, serv.requests[10]!.body.model]).toEqual([
    "gpt-5.4-mini",
    "gpt-5.4-mini-serv-kronos-multipath",
  ]);
});

test("another endpoint has no features to compare", async () => {
  const local = await startFakeServ({ dialect: "ollama" });
  onTestFinished(local.close);
  expect(await benchTaskCheck(local.endpoint, () => undefined)).toMatchObject([{ variant: "plain" }]);
});
