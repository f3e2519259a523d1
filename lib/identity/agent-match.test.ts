import { guardedRuntime, TOKENS } from "@/e2e/support/guarded";
import { testRuntime } from "@/e2e/support/runtime";
import { DAY } from "@/lib/core/time";
import { agentStandings } from "@/lib/db/schema/safety";
import { valueOf } from "@/lib/db/sql";
import { postMandate } from "@/lib/http/routes/mandates";
import { list, read } from "@/lib/http/routes/receipts";
import { sameAgent } from "@/lib/ladder/agent-id";
import { agentPolicy } from "@/lib/reports/agent-policy";
import { listAgents } from "@/lib/reports/agents";
import { verifyLedger } from "@/lib/reports/verify";
import { unpauseAgent } from "@/lib/safety/agent-standing";
import { sql } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { agentGlob, isAgent } from "./agent-match";

test("SQL and code agree on which ids are one agent", async () => {
  const { db } = (await testRuntime()).runtime;
  const ids = [
    "ops",
    "OPS",
    "o*",
    "O*",
    "o?s",
    "[o]ps",
    "[O]PS",
    "ärger",
    "ÄRger",
    "Агент",
    "агент",
    "ß",
    "SS",
    "İ",
    "i",
    "σ",
    "Σ",
    "ς",
    "k",
    "\u212a",
  ];
  for (const [a, b] of ids.flatMap((a) => ids.map((b) => [a, b] as const))) {
    const both = sql`(${isAgent(sql`${a}`, b)}) + (${a} glob ${agentGlob(b)})`;
    expect(await valueOf(db.read, both), `${a} and ${b}`).toBe(sameAgent(a, b) ? 2 : 0);
  }
});

describe.each([
  ["ops-agent", "Ops-Agent"],
  ["Агент", "агент"],
])("%s and %s", (one, other) => {
  test("share a budget, also for spend from before it was first read", async () => {
    const earlier = await testRuntime();
    expect((await earlier.pay({ agentId: one, amountUsd: 0.06 })).status).toBe("approved");
    const { runtime, pay } = await testRuntime({
      folder: earlier.folder,
      policy: { budgets: [{ agent: "*", per: "day", maxUsd: 0.1 }] },
    });
    expect((await pay({ agentId: other, amountUsd: 0.05 })).code).toBe("over_budget");
    expect((await pay({ agentId: other, amountUsd: 0.03 })).status).toBe("approved");
    expect((await pay({ agentId: one, amountUsd: 0.02 })).code).toBe("over_budget");
    expect((await verifyLedger(runtime)).ok).toBe(true);
    const listed = (await listAgents(runtime)).agents.filter(({ agentId }) => sameAgent(agentId, one));
    expect(listed).toMatchObject([{ todayMicros: 90_000, monthMicros: 90_000 }]);
  });

  test("share a cap and their request keys", async () => {
    const { pay } = await testRuntime({ policy: { agents: { [one]: { perPaymentCapUsd: 1 } } } });
    expect((await pay({ agentId: other, amountUsd: 2 })).code).toBe("over_agent_cap");
    const { id } = await pay({ agentId: one, requestKey: "order-1" });
    expect((await pay({ agentId: other, requestKey: "order-1" })).id).toBe(id);
  });

  test("are paused together, even where 0.1.0 kept a row for each", async () => {
    const { runtime, pay, clock } = await testRuntime();
    await pay({ agentId: one });
    const paused = { agentId: other, pausedAt: clock.now(), pauseReason: "it spent too fast" };
    await runtime.db.write((tx) => tx.sql.insert(agentStandings).values(paused));
    expect((await pay({ agentId: one })).code).toBe("agent_paused");
    await unpauseAgent(runtime, one, "owner");
    expect((await pay({ agentId: other })).status).toBe("approved");
  });
});

test("a key reaches the receipts and mandates of its agent in any spelling", async () => {
  const { runtime, call, asOwner, pay, clock } = await guardedRuntime();
  const { id } = await pay({ agentId: "OPS-AGENT" });
  expect((await call(read, { id, token: TOKENS.agent })).status).toBe(200);
  expect((await call(list, { query: "?agent=Ops-Agent", token: TOKENS.agent })).body.receipts).toMatchObject([{ id }]);
  await asOwner(postMandate, {
    json: { agentId: "Ops-Agent", task: "Buy data", maxUsd: 5, expiresAt: clock.now() + DAY },
  });
  expect((await agentPolicy(runtime, "ops-agent")).mandates).toHaveLength(1);
});
