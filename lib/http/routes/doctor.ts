import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { route } from "@/lib/http/route";
import { checkHealth } from "@/lib/ops/doctor/health";

const checkSchema = z.object({
  name: z.string(),
  state: z.enum(["ok", "warn", "fail"]),
  detail: z.string(),
  fix: z.string().optional(),
});

// A POST, though it changes nothing: it starts programs and calls services, which no link or prefetch should do.
export const doctor = route(
  {
    method: "POST",
    path: "/api/doctor",
    summary: "Check each integration, as `tripwire doctor` does. It pays nothing and buys no check.",
    access: "owner",
    loosens: false,
    response: z.object({ checks: z.array(checkSchema) }),
  },
  async ({ runtime: { config } }) => {
    if (config.publicDemo) throw new TripwireError("forbidden", "A public demo does not describe its server.");
    return { checks: await checkHealth(config) };
  },
);
