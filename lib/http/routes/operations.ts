import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { bearerToken } from "@/lib/http/guards/identify";
import { route } from "@/lib/http/route";
import { checkHealth } from "@/lib/ops/doctor/health";
import { METRICS_TYPE, readMetrics } from "@/lib/ops/metrics";
import { sameSecret } from "@/lib/system/keys";

/** One round claims a batch. A backlog gets more rounds, within what a host allows a request. */
const TICK_FOR_MS = 20_000;

export const health = route("GET /api/health", {
  summary: "Whether the server is up.",
  access: "open",
  handle: () => ({ ok: true }),
});

export const ready = route("GET /api/ready", {
  summary: "Whether the database can be written to.",
  access: "open",
  async handle({ runtime }) {
    await runtime.db.write(async (tx) => runtime.ledger.head(tx));
    return { ok: true };
  },
});

export const metrics = route("GET /api/metrics", {
  summary: "Metrics, in Prometheus's text format.",
  access: "viewer",
  handle: async ({ runtime }) =>
    new Response(await readMetrics(runtime), { headers: { "content-type": METRICS_TYPE } }),
});

export const tick = route("GET /api/tick", {
  summary: "Advance all work that is due. Takes CRON_SECRET as its bearer token.",
  access: "open",
  async handle({ request, runtime }) {
    const { cronSecret } = runtime.config;
    if (!cronSecret || !sameSecret(bearerToken(request.headers) ?? "", cronSecret)) {
      throw new TripwireError("unauthorized", "Set CRON_SECRET on the server, and send it as the bearer token.");
    }
    const deadline = performance.now() + TICK_FOR_MS;
    let claimed = 0;
    for (let more = true; more && performance.now() < deadline;) {
      const round = await runtime.tick();
      claimed += round.claimed;
      more = round.claimed > 0;
    }
    return { ok: true, claimed };
  },
});

const checkSchema = z.object({
  name: z.string(),
  state: z.enum(["ok", "warn", "fail"]),
  detail: z.string(),
  fix: z.string().optional(),
});

// A POST, though it changes nothing: it starts programs and calls services, which no link or prefetch should do.
export const doctor = route("POST /api/doctor", {
  summary: "Check each integration, as `tripwire doctor` does. It pays nothing and buys no check.",
  access: "owner",
  loosens: false,
  response: z.object({ checks: z.array(checkSchema) }),
  async handle({ runtime: { config } }) {
    if (config.publicDemo) throw new TripwireError("forbidden", "A public demo does not describe its server.");
    return { checks: await checkHealth(config) };
  },
});
