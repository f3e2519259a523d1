import { submitChange } from "@/lib/http/changes/submit";
import { TripwireError } from "@/lib/core/errors";
import { isoTime } from "@/lib/core/time";
import { optional, strictObject } from "@/lib/core/validation";
import { route } from "@/lib/http/route";
import { CODES } from "@/lib/ladder/codes";
import { intentRequestSchema } from "@/lib/ladder/intent";
import { testIntent } from "@/lib/payments/phases/submit";
import { PAYEE_ACTIONS } from "@/lib/policy/edits";
import { MAX_TEXT_LENGTH } from "@/lib/policy/english/sentences";
import { currentVersion, listVersions } from "@/lib/policy/versions";
import { type Preview, requireBase, requirePreview } from "@/lib/policy/previews";
import {
  previewEnglish,
  previewPayeeAction,
  previewPolicy,
  previewPromotion,
  previewRemoval,
  previewRollback,
} from "@/lib/policy/proposals";
import { rulesOf } from "@/lib/policy/rules";
import { findShadowDraft, startShadow, stopShadow } from "@/lib/policy/shadow-draft";
import { knownAgentIds } from "@/lib/reports/agent-ids";
import { backtestPreview, compareShadow } from "@/lib/reports/backtest/sessions";
import { compilerFor } from "@/lib/runtime/compiler";
import type { Runtime } from "@/lib/runtime/runtime";
import { z } from "zod";
import { DEMO_AGENT } from "./callers";

/** A whole policy, with a long list of payees, outgrows the usual limit. */
const MAX_POLICY_BODY_BYTES = 1024 * 1024;

const previewIdSchema = strictObject({ id: z.string().max(100).describe("A preview's id.") });

const changesSchema = z.array(
  z.object({
    key: z.string(),
    label: z.string(),
    before: z.string().nullable(),
    after: z.string().nullable(),
    loosens: z.boolean(),
    sentence: z.string().optional(),
  }),
);

const previewSchema = z.looseObject({
  id: z.string(),
  baseVersion: z.number(),
  changes: changesSchema,
  loosens: z.boolean(),
  unsupported: z.array(z.object({ sentence: z.string(), reason: z.string() })),
  alreadyInForce: z.array(z.string()),
  policy: z.looseObject({}),
  mode: z.enum(["live", "mock"]),
  costUsd: z.number(),
  latencyMs: z.number(),
  backtest: z.looseObject({ done: z.boolean() }).describe("The first slice. Its own route carries it on."),
});

const previewRequestSchema = strictObject({
  policy: optional(z.unknown()).describe("A whole policy, in the shape of the policy file."),
  baseVersion: optional(z.int()).describe("With `policy`: the version that it was edited from."),
  remove: optional(z.string().max(1000)).describe("The key of a rule in force."),
  restore: optional(z.int()).describe("An earlier version to roll back to."),
  shadow: optional(z.literal(true)).describe("Promotes the shadow draft."),
  payee: optional(z.string().max(2000)),
  action: optional(z.enum(PAYEE_ACTIONS)).describe("What to do with `payee`."),
});

function previewFor(runtime: Runtime, request: z.output<typeof previewRequestSchema>): Promise<Preview> {
  const { policy, baseVersion, remove, restore, shadow, payee, action } = request;
  if ([policy, remove, restore, shadow, payee ?? action].filter((field) => field !== undefined).length === 1) {
    if (policy !== undefined) return previewPolicy(runtime, policy, runtime.privateHosts, baseVersion);
    if (remove !== undefined) return previewRemoval(runtime, remove);
    if (restore !== undefined) return previewRollback(runtime, restore);
    if (shadow) return previewPromotion(runtime);
    if (payee !== undefined && action) return previewPayeeAction(runtime, payee, action, runtime.privateHosts);
  }
  throw new TripwireError(
    "invalid_request",
    'Give exactly one of "policy", "remove", "restore", "shadow", or "payee" with "action".',
  );
}

async function currentPreview(runtime: Runtime, id: string): Promise<Preview> {
  const preview = await requirePreview(runtime, id);
  await requireBase(runtime.db.read, preview.baseVersion);
  return preview;
}

async function withBacktest(runtime: Runtime, { sentences, ...preview }: Preview): Promise<object> {
  return { ...preview, backtest: await backtestPreview(runtime, preview) };
}

export const getPolicy = route("GET /api/policy", {
  summary: "The policy in force, and each of its rules",
  access: "viewer",
  async handle({ runtime }) {
    const { version, at, by, policy, sentences } = await currentVersion(runtime.db.read);
    const rules = [...rulesOf(policy).values()].map(({ key, label, text, remove }) => ({
      key,
      label,
      text,
      sentence: sentences[key],
      removable: remove !== undefined,
    }));
    return { version, at: isoTime(at), by, policy, rules };
  },
});

export const getPolicyVersions = route("GET /api/policy/versions", {
  summary: "Every version of the policy, with who applied it and its diff",
  access: "viewer",
  query: strictObject({ cursor: z.coerce.number().int().optional() }),
  handle: ({ runtime, query }) => listVersions(runtime.db.read, query.cursor),
});

export const postPolicyCompile = route("POST /api/policy/compile", {
  summary: "Turn plain English into a preview, changing nothing",
  access: "owner",
  loosens: false,
  body: strictObject({
    text: z
      .string()
      .trim()
      .min(1, "must not be empty")
      .max(MAX_TEXT_LENGTH, `must be at most ${MAX_TEXT_LENGTH} characters`),
  }),
  response: previewSchema,
  async handle({ runtime, body: { text } }) {
    const request = {
      text,
      compiler: compilerFor(runtime.config),
      agents: await knownAgentIds(runtime),
      bareHosts: runtime.privateHosts,
      approved: await runtime.approvedPayees.read(runtime.db.read),
    };
    return withBacktest(runtime, await previewEnglish(runtime, request));
  },
});

export const postPolicyPreview = route("POST /api/policy/preview", {
  summary: "Preview a whole policy, a removal, a roll back or a promotion",
  access: "owner",
  loosens: false,
  maxBodyBytes: MAX_POLICY_BODY_BYTES,
  body: previewRequestSchema,
  response: previewSchema,
  handle: async ({ runtime, body }) => withBacktest(runtime, await previewFor(runtime, body)),
});

export const getPreviewBacktest = route("GET /api/policy/previews/:id/backtest", {
  summary: "Carry a preview's backtest on; ask again until it is done",
  access: "owner",
  handle: async ({ runtime, params }) => backtestPreview(runtime, await requirePreview(runtime, params.id)),
});

export const postPolicyApply = route("POST /api/policy/apply", {
  summary:
    "Put a preview in force. One that loosens the policy needs the passkey, and one that lowers a quorum waits for it (202)",
  access: "owner",
  body: previewIdSchema,
  response: z.object({ version: z.number(), changes: changesSchema, policy: z.looseObject({}) }),
  terms: ({ runtime, body }) => currentPreview(runtime, body.id),
  loosens: { action: "policy.apply", when: ({ terms }) => terms.loosens },
  handle: ({ runtime, body, approval }) => submitChange(runtime, { kind: "policy", previewId: body.id }, approval),
});

export const postPolicyTest = route("POST /api/policy/test", {
  summary: "What tier 0 would make of an intent now, storing nothing",
  access: "owner",
  loosens: false,
  body: intentRequestSchema,
  response: z.object({
    outcome: z.enum(["pass", "escalate", "block"]),
    plannedTier: z.literal([0, 1, 2, 3]),
    codes: z.array(z.enum(CODES)),
    reasons: z.array(z.string()),
  }),
  async handle({ runtime, body }) {
    const { outcome, plannedTier, codes, reasons } = await testIntent(runtime, body, body.agentId ?? DEMO_AGENT);
    return { outcome, plannedTier, codes, reasons };
  },
});

export const postShadow = route("POST /api/policy/shadow", {
  summary: "Run a preview's draft beside the live policy",
  access: "owner",
  loosens: false,
  status: 201,
  body: previewIdSchema,
  async handle({ runtime, caller, body }) {
    const { id, startedAt } = await startShadow(runtime, await currentPreview(runtime, body.id), caller.id);
    return { id, startedAt: isoTime(startedAt) };
  },
});

export const getShadow = route("GET /api/policy/shadow", {
  summary: "Where the shadow draft and live traffic disagree",
  access: "owner",
  async handle({ runtime }) {
    const shadow = await findShadowDraft(runtime.db.read);
    if (!shadow) throw new TripwireError("not_found", "No draft is running as a shadow. Start one from a preview.");
    const { id, startedAt, policy } = shadow;
    return { id, startedAt: isoTime(startedAt), ...(await compareShadow(runtime, shadow)), policy };
  },
});

export const deleteShadow = route("DELETE /api/policy/shadow", {
  summary: "Stop the shadow draft",
  access: "owner",
  loosens: false,
  async handle({ runtime, caller }) {
    await stopShadow(runtime, caller.id);
    return { ok: true };
  },
});
