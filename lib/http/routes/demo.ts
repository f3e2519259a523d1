import { z } from "zod";
import { replayInForce } from "@/lib/demo/replay/in-force";
import { resetDemo } from "@/lib/demo/reset";
import { playNext } from "@/lib/demo/stage";
import { route } from "@/lib/http/route";

export const next = route(
  {
    method: "POST",
    path: "/api/demo/next",
    summary: "Play the next demo payment.",
    access: "owner",
    response: z.object({ id: z.string() }),
    // Both demo routes are refused in live mode.
    loosens: false,
  },
  async ({ runtime }) => ({ id: (await playNext(runtime)).id }),
);

export const reset = route(
  {
    method: "POST",
    path: "/api/demo/reset",
    summary: "Clear the demo's receipts, calibration and applied rules.",
    access: "owner",
    loosens: false,
  },
  async ({ runtime, caller }) => {
    await resetDemo(runtime, caller.id);
    return { ok: true };
  },
);

export const getReplay = route(
  {
    method: "GET",
    path: "/api/replay",
    summary: "Six weeks of seeded traffic under the rules in force, with and without calibration",
    access: "viewer",
  },
  ({ runtime }) => replayInForce(runtime.db),
);
