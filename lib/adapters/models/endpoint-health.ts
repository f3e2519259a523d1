import { z } from "zod";
import { callService, jsonOrUndefined } from "@/lib/adapters/service-call";
import { SECOND } from "@/lib/core/time";
import type { HealthCheck } from "@/lib/system/health";
import { apiRoot, authorization, type ChatEndpoint } from "./endpoint";

const TIMEOUT_MS = 10 * SECOND;

const servCatalogue = z.object({
  items: z.array(
    z.object({
      modelId: z.string(),
      /** US cents for a million tokens. */
      pricing: z.object({ input: z.number(), output: z.number() }).optional().catch(undefined),
    }),
  ),
});
const openAiCatalogue = z.object({ data: z.array(z.object({ id: z.string() })) });

/** The settings that a fix should name. */
export interface EndpointSettings {
  address: string;
  key: string;
  model: string;
}

type Finding = Omit<HealthCheck, "name">;

function judgeCatalogue(endpoint: ChatEndpoint, body: unknown, settings: EndpointSettings): Finding {
  const { model, dialect, priceIn, priceOut } = endpoint;
  const items = servCatalogue.safeParse(body).data?.items;
  const ids = items?.map(({ modelId }) => modelId) ?? openAiCatalogue.safeParse(body).data?.data.map(({ id }) => id);
  if (!ids)
    return { state: "fail", detail: "The address gave no list of models.", fix: `Correct ${settings.address}.` };

  // llama.cpp serves its one model under any name.
  if (dialect !== "llama.cpp" && !ids.includes(model) && !ids.includes(`${model}:latest`)) {
    const fix = dialect === "ollama" ? `ollama pull ${model}` : `Name a model that it offers in ${settings.model}.`;
    return { state: "fail", detail: `${model} is not among the endpoint's ${ids.length} models.`, fix };
  }
  const pricing = items?.find(({ modelId }) => modelId === model)?.pricing;
  if (pricing && priceIn !== undefined && (pricing.input / 100 !== priceIn || pricing.output / 100 !== priceOut)) {
    const fix = `Set SERV_PRICE_IN=${pricing.input / 100} and SERV_PRICE_OUT=${pricing.output / 100}.`;
    return { state: "warn", detail: `${model} is offered, but receipts use other prices than SERV lists.`, fix };
  }
  return { state: "ok", detail: `The endpoint answers and offers ${model}.` };
}

/** Lists the endpoint's models, which runs none of them and costs nothing. */
export async function checkEndpoint(
  name: string,
  endpoint: ChatEndpoint,
  settings: EndpointSettings,
): Promise<HealthCheck> {
  const fail = (detail: string, fix: string): HealthCheck => ({ name, state: "fail", detail, fix });
  const reply = await callService(`${apiRoot(endpoint)}/models`, {
    headers: authorization(endpoint),
    signal: AbortSignal.timeout(Math.min(endpoint.timeoutMs ?? TIMEOUT_MS, TIMEOUT_MS)),
  });
  if ("fault" in reply) return fail(`The endpoint ${reply.reason}.`, `Check ${settings.address} and the network.`);
  if (reply.status === 401 || reply.status === 403) return fail("The key was refused.", `Correct ${settings.key}.`);
  if (reply.status !== 200) {
    return fail(`The endpoint answered HTTP ${reply.status}.`, `Check ${settings.address}, or try again later.`);
  }
  return { name, ...judgeCatalogue(endpoint, jsonOrUndefined(reply.text), settings) };
}
