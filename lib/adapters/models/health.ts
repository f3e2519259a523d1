import { z } from "zod";
import { callService } from "@/lib/adapters/service-call";
import type { ModelEndpoint } from "@/lib/config/models";
import { SECOND } from "@/lib/core/time";
import { fail, type Finding, ok, warn } from "@/lib/system/health";
import { protocolOf } from "./complete";
import { apiRoot } from "./endpoint";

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

function judgeCatalogue(endpoint: ModelEndpoint, body: unknown, settings: EndpointSettings): Finding {
  const { model, dialect, priceIn, priceOut } = endpoint;
  const items = servCatalogue.safeParse(body).data?.items;
  const ids = items?.map(({ modelId }) => modelId) ?? openAiCatalogue.safeParse(body).data?.data.map(({ id }) => id);
  if (!ids) return fail("The address gave no list of models.", `Correct ${settings.address}.`);

  // llama.cpp serves its one model under any name.
  if (dialect !== "llama.cpp" && !ids.includes(model) && !ids.includes(`${model}:latest`)) {
    const fix = dialect === "ollama" ? `ollama pull ${model}` : `Name a model that it offers in ${settings.model}.`;
    return fail(`${model} is not among the endpoint's ${ids.length} models.`, fix);
  }
  const pricing = items?.find(({ modelId }) => modelId === model)?.pricing;
  if (pricing && priceIn !== undefined && (pricing.input / 100 !== priceIn || pricing.output / 100 !== priceOut)) {
    const fix = `Set SERV_PRICE_IN=${pricing.input / 100} and SERV_PRICE_OUT=${pricing.output / 100}.`;
    return warn(`${model} is offered, but receipts use other prices than SERV lists.`, fix);
  }
  return ok(`The endpoint answers and offers ${model}.`);
}

/** Lists the endpoint's models, which runs none of them and costs nothing. */
export async function checkEndpoint(endpoint: ModelEndpoint, settings: EndpointSettings): Promise<Finding> {
  const { dialect, model, timeoutMs = TIMEOUT_MS } = endpoint;
  // Anthropic's list leaves out aliases, so it is asked for the one model.
  const single = dialect === "anthropic" ? `/${encodeURIComponent(model)}` : "";
  const reply = await callService(`${apiRoot(endpoint)}/models${single}`, {
    headers: protocolOf(endpoint).headers(endpoint),
    timeoutMs: Math.min(timeoutMs, TIMEOUT_MS),
  });
  if ("fault" in reply) return fail(`The endpoint ${reply.reason}.`, `Check ${settings.address} and the network.`);
  if (reply.status === 401 || reply.status === 403) return fail("The key was refused.", `Correct ${settings.key}.`);
  if (single && reply.status === 404) return fail(`The endpoint has no ${model}.`, `Correct ${settings.model}.`);
  if (!reply.ok)
    return fail(`The endpoint answered HTTP ${reply.status}.`, `Check ${settings.address}, or try again later.`);
  return judgeCatalogue(endpoint, single && reply.json ? { data: [{ id: model }] } : reply.json, settings);
}
