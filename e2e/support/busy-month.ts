import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createMockRail } from "@/lib/adapters/mocks/rail";
import { loadConfig } from "@/lib/config/config";
import { DAY, HOUR } from "@/lib/core/time";
import { SCRIPT } from "@/lib/demo/script";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { intentRequestSchema } from "@/lib/ladder/intent";
import { submitIntent } from "@/lib/payments/lifecycle";
import type { Rail } from "@/lib/payments/rail";
import { createRuntime } from "@/lib/runtime/runtime";
import { manualClock } from "./clock";
import { anIntent } from "./intents";

export const MARKUP = `<img src=x onerror="document.title='ran'"><b>bold</b>`;

const POLICY = {
  ...demoPolicy(),
  allowanceUsd: 1500,
  resetPeriod: "monthly",
  approvalTtlMinutes: 45,
  autoPause: { blocksPerHour: 3 },
};

/** The simulated rail, except that it never hears back about an order for "lost" goods, and returns what was bought. */
function unreliableRail(): Rail {
  const rail = createMockRail();
  const lost = new Set<string>();
  return {
    ...rail,
    async prepare(clearance) {
      const prepared = await rail.prepare(clearance);
      if (prepared.state === "ready" && clearance.order.request?.url.endsWith("/lost"))
        lost.add(JSON.stringify((await prepared.sign()).request));
      return prepared;
    },
    async send(prepared, attempt) {
      if (lost.has(JSON.stringify(prepared.request)))
        return { state: "unknown", error: "The rail did not answer in time." };
      const response = { status: 200, headers: { "content-type": "text/html" }, body: [Buffer.from(MARKUP)] };
      return { ...(await rail.send(prepared, attempt)), response };
    },
  };
}

/** Fills a folder with payments in every state, through the real runtime. Start a server there with POLICY_FILE=policy.json. */
export async function seedBusyMonth(folder: string) {
  writeFileSync(join(folder, "policy.json"), JSON.stringify(POLICY));
  const variables = { POLICY_FILE: "policy.json", TRIPWIRE_BACKGROUND: "0", TRIPWIRE_LOG_LEVEL: "error" };
  const clock = manualClock(Date.now() - 6 * DAY - 2 * HOUR);
  const runtime = await createRuntime(loadConfig({ cwd: folder, variables, problems: [] }), {
    clock,
    ports: { rail: unreliableRail() },
  });

  async function pay(fields: Record<string, unknown>) {
    const request = intentRequestSchema.parse(anIntent(fields));
    const { payment } = await submitIntent(runtime, request, String(request.agentId));
    await runtime.worker.settled();
    return payment.id;
  }

  const [search, transcript, lookalike, invoice, hosting, , denied] = SCRIPT.map(({ intent }) => intent);
  for (const scale of [1, 1.4, 0.7, 1.8, 1.2, 0.9]) {
    for (const intent of [search!, transcript!, hosting!])
      await pay({ ...intent, amountUsd: intent.amountUsd * scale });
    clock.advance(DAY);
  }
  const paid = await pay({ ...invoice });
  await pay({ amountUsd: 0.0008 });
  await pay({ ...hosting, amountUsd: 120 });
  clock.set(Date.now());
  for (const amountUsd of [5, 6, 7]) await pay({ ...denied, agentId: "runaway-agent", amountUsd });
  const unconfirmed = [];
  for (const amountUsd of [0.5, 0.6, 0.7]) {
    unconfirmed.push(await pay({ amountUsd, url: `https://searchapi.example/${amountUsd}/lost` }));
  }
  const waiting = await pay({ ...lookalike });
  for (const amountUsd of [31, 32])
    await pay({ ...hosting, payee: "gpu-rental.example", payeeName: "GPU Rental", amountUsd });
  const blocked = await pay({ ...denied });
  const fields = ["agentId", "agentTask", "payeeName", "category", "purpose", "vendorText", "requestKey"];
  const markup = await pay({
    ...Object.fromEntries(fields.map((field) => [field, MARKUP])),
    url: "https://searchapi.example/",
    method: "POST",
    body: { note: MARKUP },
  });
  const longText = await pay({
    agentId: "a".repeat(100),
    payee: `${"b".repeat(60)}.${"c".repeat(60)}.example`,
    payeeName: "شركة الاستضافة السحابية المتحدة ".repeat(6),
    purpose: "W".repeat(500),
    vendorText: "Total due\u202e 00.06$\u200b",
    amountUsd: 25,
  });
  await runtime.close();
  return { paid, waiting, blocked, unconfirmed, markup, longText };
}

export type BusyMonth = Awaited<ReturnType<typeof seedBusyMonth>>;
