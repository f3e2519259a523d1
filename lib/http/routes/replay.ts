import { route } from "@/lib/http/route";
import { replayInForce } from "@/lib/demo/replay/in-force";

export const getReplay = route(
  {
    method: "GET",
    path: "/api/replay",
    summary: "Six weeks of seeded traffic under the rules in force, with and without calibration",
    access: "viewer",
  },
  ({ runtime }) => replayInForce(runtime.db),
);
