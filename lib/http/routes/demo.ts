import { z } from "zod";
import { replayInForce } from "@/lib/demo/replay/in-force";
import { resetDemo } from "@/lib/demo/reset";
import { playNext } from "@/lib/demo/stage";
import { route } from "@/lib/http/route";

export const next = route("POST /api/demo/next", {
  summary: "Play the next demo payment.",
  access: "owner",
  response: z.object({ id: z.string() }),
  // Both demo routes are refused in live mode.
  loosens: false,
  handle: async ({ runtime }) => ({ id: (await playNext(runtime)).id }),
});

export const reset = route("POST /api/demo/reset", {
  summary: "Clear the demo's receipts, calibration and applied rules.",
  access: "owner",
  loosens: false,
  async handle({ runtime, caller }) {
    await resetDemo(runtime, caller.id);
    return { ok: true };
  },
});

export const getReplay = route("GET /api/replay", {
  summary: "Six weeks of seeded traffic under the rules in force, with and without calibration",
  access: "viewer",
  handle: ({ runtime }) => replayInForce(runtime.db),
});
