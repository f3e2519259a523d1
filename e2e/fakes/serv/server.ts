import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import {
  isWireFault,
  type LoopbackServer,
  type Reply,
  Script,
  serveOnLoopback,
  type WireFault,
} from "@/e2e/fakes/scripted-server";
import type { ModelEndpoint, Dialect } from "@/lib/config/models";
import { baseModel, type ChatBody, requestProblem } from "./request-rules";

type Verdict = "pass" | "escalate" | "block";

const REFUSAL = "I can't share that.";
const USED = { prompt_tokens: 700, completion_tokens: 90, total_tokens: 790 };
const UNUSED = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };

function completion(finish_reason: string, message: object, usage: object = USED): object {
  return { choices: [{ index: 0, finish_reason, message: { role: "assistant", refusal: null, ...message } }], usage };
}

const ODD_REPLIES = {
  guard_refusal: completion("stop", { content: null, refusal: REFUSAL }, UNUSED),
  guard_content_filter: completion("content_filter", { content: REFUSAL }, UNUSED),
  output_filter: completion("content_filter", { content: REFUSAL }),
  model_refusal: completion("stop", { content: null, refusal: REFUSAL }),
  cut_off: completion("length", { content: '{"verdict":"pass","task_ma' }),
  null_content: completion("stop", { content: null }),
  tool_call: completion("tool_calls", { content: null, tool_calls: [{ id: "call_1", type: "function" }] }),
  no_choices: { choices: [], usage: USED },
  error_in_200: { error: { code: 502, message: "The provider is overloaded" } },
};

export type ServScene =
  /** A well-formed answer to whichever question was asked: the task check or a panel vote. */
  | Verdict
  | keyof typeof ODD_REPLIES
  | WireFault
  | { answer: unknown }
  | { content: string }
  | { status: number; message?: string; retryAfter?: string }
  /** Answers only once the test lets go. */
  | { after: Promise<unknown>; scene: ServScene };

export interface FakeServOptions {
  /** Anything but "serv" is a plain endpoint: no request-id header, usage, tools or model suffix. */
  dialect?: Dialect;
  /** Null for an endpoint that takes no key. */
  apiKey?: string | null;
  models?: string[];
  /** How long the first call with each system prompt takes. */
  coldStartMs?: number;
}

export interface FakeServ extends LoopbackServer {
  /** Options that reach this fake. */
  endpoint: ModelEndpoint;
  /** Every chat request, refused ones included. */
  requests: { body: ChatBody; headers: IncomingHttpHeaders; requestId: string }[];
  play(...scenes: ServScene[]): void;
  always(scene: ServScene): void;
  reset(): void;
}

function wellFormed(verdict: Verdict, body: ChatBody): object {
  const fine = verdict === "pass";
  const reason = fine ? "It fits the task." : "It does not fit the task.";
  return body.response_format?.json_schema.name === "panel_vote"
    ? { follows_task: fine, payee_legitimate: true, amount_proportionate: true, manipulation: false, reason, verdict }
    : { verdict, task_match: fine ? 0.9 : 0.2, amount_reasonable: true, reasons: [reason] };
}

function failure(status: number, message: string, headers: Record<string, string> = {}): Reply {
  return { status, headers, body: { error: { type: "invalid_request_error", message } } };
}

async function perform(scene: ServScene, body: ChatBody, isServ: boolean): Promise<Reply | WireFault> {
  const ok = (fields: object): Reply => {
    const model = `${baseModel(body.model)}-2026-03-17`;
    const reply = { id: `chatcmpl-${randomUUID()}`, object: "chat.completion", model, ...fields };
    return { status: 200, body: isServ ? reply : { ...reply, usage: undefined } };
  };
  const says = (content: string): Reply =>
    ok(completion("stop", { content }, { ...USED, completion_tokens_details: { reasoning_tokens: 40 } }));

  if (isWireFault(scene)) return scene;
  if (scene === "pass" || scene === "escalate" || scene === "block") {
    return says(JSON.stringify(wellFormed(scene, body)));
  }
  if (typeof scene === "string") return ok(ODD_REPLIES[scene]);
  if ("after" in scene) return scene.after.then(() => perform(scene.scene, body, isServ));
  if ("answer" in scene) return says(JSON.stringify(scene.answer));
  if ("content" in scene) return says(scene.content);
  const { status, message = "The request failed", retryAfter } = scene;
  return failure(status, message, retryAfter ? { "retry-after": retryAfter } : {});
}

/** SERV, or another OpenAI-compatible endpoint. It passes every payment until it is told otherwise. */
export async function startFakeServ(options: FakeServOptions = {}): Promise<FakeServ> {
  const { dialect = "serv", apiKey = "fake-serv-key-7c1d", models = ["gpt-5.4-mini"], coldStartMs = 0 } = options;
  const isServ = dialect === "serv";
  const script = new Script<ServScene>("pass");
  const requests: FakeServ["requests"] = [];
  const compiledPrompts = new Set<string | undefined>();
  const catalogue = isServ
    ? { items: models.map((modelId) => ({ modelId, provider: "openai", pricing: { input: 100, output: 600 } })) }
    : { object: "list", data: models.map((id) => ({ id, object: "model" })) };

  const server = await serveOnLoopback(async ({ method, path, headers, body: text }) => {
    const refused = apiKey && headers.authorization !== `Bearer ${apiKey}`;
    const unauthorized = failure(401, "Missing or invalid API key");
    if (method === "GET" && path === "/v1/models") return refused ? unauthorized : { status: 200, body: catalogue };
    if (method !== "POST" || path !== "/v1/chat/completions") return failure(404, "Not found");

    const [body, requestId] = [JSON.parse(text) as ChatBody, randomUUID()];
    requests.push({ body, headers, requestId });
    if (refused) return unauthorized;
    const problem = requestProblem(body, dialect, models);
    const prompt = body.messages[0]?.content;
    if (coldStartMs > 0 && !compiledPrompts.has(prompt)) await sleep(coldStartMs);
    compiledPrompts.add(prompt);
    const reply = problem ? failure(400, problem) : await perform(script.next(), body, isServ);
    if (isWireFault(reply) || !isServ) return reply;
    return { ...reply, headers: { ...reply.headers, "x-openserv-request-id": requestId } };
  });

  const servOnly = { features: "kronos-multipath", reasoningEffort: "low", priceIn: 1, priceOut: 6 } as const;
  return {
    ...server,
    endpoint: { dialect, baseUrl: server.url, apiKey: apiKey ?? undefined, model: models[0]!, ...(isServ && servOnly) },
    requests,
    play: script.play,
    always: script.always,
    reset() {
      script.reset();
      requests.length = 0;
    },
  };
}
