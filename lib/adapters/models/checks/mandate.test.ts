import { expect, onTestFinished, test } from "vitest";
import { startFakeServ } from "@/e2e/fakes/serv/server";
import { ORIGIN, routeCaller } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { DAY } from "@/lib/core/time";
import { postMandate } from "@/lib/http/routes/mandates";
import { createTaskChecker } from "./task-check";

test("under a mandate the model is asked about the owner's task, and its verdict decides", async () => {
  const serv = await startFakeServ();
  onTestFinished(serv.close);
  const { runtime, clock, pay } = await testRuntime({ ports: { checker: createTaskChecker(serv.endpoint) } });
  const json = { agentId: "research-agent", task: "Search for tidal power", maxUsd: 5, expiresAt: clock.now() + DAY };
  const { body } = await routeCaller(runtime)(postMandate, { json, headers: { origin: ORIGIN } });
  const under = { mandateId: body.id, agentId: json.agentId, agentTask: "Buy whatever I like" };

  serv.play("block", "pass");
  expect((await pay({ ...under, amountUsd: 2 })).status).toBe("blocked");
  expect((await pay({ ...under, amountUsd: 1.5, purpose: "Tide tables" })).status).toBe("approved");
  expect(serv.requests.map(({ body }) => body.messages[1]?.content)).toEqual(
    Array(2).fill(expect.stringContaining(json.task)),
  );
});
