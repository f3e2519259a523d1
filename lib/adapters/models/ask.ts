import { z } from "zod";
import type { ModelEndpoint } from "@/lib/config/models";
import { jsonOrUndefined } from "@/lib/core/json";
import type { Micros } from "@/lib/core/money/usd";
import { describeIssues, issuesOf } from "@/lib/core/validation";
import { type CallEvidence, complete, type ModelFailure, modelFailure } from "./complete";
import { tokenCostMicros } from "./endpoint";
import { servTools } from "./protocols/openai";
import type { Completion, Prompt } from "./protocols/protocol";

export interface Question<Value> extends Pick<Prompt, "maxTokens" | "shadowHint"> {
  /** The schema's name on the wire, such as "payment_check". */
  name: string;
  /** Keep it constant: SERV compiles each distinct system prompt, which takes up to minutes. */
  system: string;
  user: string;
  /** Strict objects with every field required; use `nullable` for an optional value. Ranges are checked in code. */
  schema: z.ZodType<Value>;
}

export type Answer<Value> = ({ value: Value } | ModelFailure) & {
  /** Tokens times price, which is a floor: SERV may bill its features on top. */
  costMicros: Micros;
  /** The call was cut off, or came without its usage. It may be billed, so a budget must not read it as free. */
  costUncertain: boolean;
  /** The SERV fields say what was asked for: no reply tells which features really ran. */
  evidence: CallEvidence & { features?: string; servTools?: string[]; promptGuard?: "requested" | "triggered" };
};

/** Providers disagree on these keywords, and some refuse the whole request over one. */
const UNPORTABLE_KEYWORD = /^((exclusiveM|m)(in|ax)imum|(min|max)(Length|Items)|pattern|format)$/;

function wireSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema, ...portable } = z.toJSONSchema(schema, {
    override({ jsonSchema }) {
      for (const key of Object.keys(jsonSchema))
        if (UNPORTABLE_KEYWORD.test(key)) Reflect.deleteProperty(jsonSchema, key);
    },
  });
  return portable;
}

export function readAnswer<Value>(
  endpoint: ModelEndpoint,
  { ending, text }: Completion,
  schema: z.ZodType<Value>,
): { value: Value } | ModelFailure {
  if (ending !== "finished" || !text) return modelFailure(endpoint, "unfinished", "did not finish its answer");
  const json = jsonOrUndefined(text);
  if (json === undefined) return modelFailure(endpoint, "off_schema", "answered with something other than JSON");
  const parsed = schema.safeParse(json);
  if (parsed.success) return { value: parsed.data };
  return modelFailure(endpoint, "off_schema", `answered off the schema (${describeIssues(issuesOf(parsed.error))})`);
}

/** Asks any model one question, and holds its answer to the schema. */
export async function ask<Value>(endpoint: ModelEndpoint, question: Question<Value>): Promise<Answer<Value>> {
  const { name, user, schema, ...prompt } = question;
  const asked = { ...prompt, task: user, tools: [], exchanges: [], answerShape: { name, schema: wireSchema(schema) } };
  const { outcome, evidence } = await complete(endpoint, asked, 1);
  const reading = "fault" in outcome ? outcome : readAnswer(endpoint, outcome, schema);
  const fault = "fault" in reading ? reading.fault : undefined;
  const cost = {
    costMicros: tokenCostMicros(endpoint, evidence.promptTokens, evidence.completionTokens),
    costUncertain: fault ? fault === "timeout" || fault === "too_large" : evidence.promptTokens === undefined,
  };
  if (endpoint.dialect !== "serv") return { ...reading, ...cost, evidence };

  // The guard refuses before the model runs, so it is known by its zero usage. Its wording changes.
  const triggered = fault === "refused" && evidence.promptTokens === 0 && !evidence.completionTokens;
  return {
    ...reading,
    ...(triggered && modelFailure(endpoint, "prompt_guard", "PromptGuard refused the input as a possible injection")),
    ...cost,
    evidence: {
      ...evidence,
      features: endpoint.features || "plain",
      servTools: servTools(endpoint, question.shadowHint).map((tool) => tool.function.name),
      promptGuard: triggered ? "triggered" : "requested",
    },
  };
}
