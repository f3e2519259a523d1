import { TripwireError } from "@/lib/core/errors";
import { isoTime } from "@/lib/core/time";
import { route } from "@/lib/http/route";
import { compareShadow } from "@/lib/reports/backtest/sessions";
import { requireBase, requirePreview } from "@/lib/policy/previews";
import { findShadowDraft, startShadow, stopShadow } from "@/lib/policy/shadow-draft";
import { previewIdSchema } from "./policy";

export const postShadow = route(
  {
    method: "POST",
    path: "/api/policy/shadow",
    summary: "Run a preview's draft beside the live policy",
    access: "owner",
    loosens: false,
    status: 201,
    body: previewIdSchema,
  },
  async ({ runtime, caller, body }) => {
    const preview = await requirePreview(runtime, body.id);
    await requireBase(runtime.db.read, preview.baseVersion);
    const { id, startedAt } = await startShadow(runtime, preview, caller.id);
    return { id, startedAt: isoTime(startedAt) };
  },
);

export const getShadow = route(
  {
    method: "GET",
    path: "/api/policy/shadow",
    summary: "Where the shadow draft and live traffic disagree",
    access: "owner",
  },
  async ({ runtime }) => {
    const shadow = await findShadowDraft(runtime.db.read);
    if (!shadow) throw new TripwireError("not_found", "No draft is running as a shadow. Start one from a preview.");
    const { id, startedAt, policy } = shadow;
    return { id, startedAt: isoTime(startedAt), ...(await compareShadow(runtime, shadow)), policy };
  },
);

export const deleteShadow = route(
  { method: "DELETE", path: "/api/policy/shadow", summary: "Stop the shadow draft", access: "owner", loosens: false },
  async ({ runtime, caller }) => {
    await stopShadow(runtime, caller.id);
    return { ok: true };
  },
);
