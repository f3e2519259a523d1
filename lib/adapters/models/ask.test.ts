import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { type FakeServ, type FakeServOptions, startFakeServ } from "@/e2e/fakes/serv/server";
import { ask } from "./ask";

const question = {
  name: "rules",
  system: "Compile the rules.",
  user: "At most $5.",
  schema: z.strictObject({
    caps: z.array(z.strictObject({ usd: z.number().max(10), pattern: z.string().nullable() })),
  }),
  maxTokens: 4000,
};
const answer = { caps: [{ usd: 5, pattern: null }] };

async function start(options?: FakeServOptions): Promise<FakeServ> {
  const fake = await startFakeServ(options);
  onTestFinished(fake.close);
  fake.always({ answer });
  return fake;
}

afterEach(() => vi.unstubAllEnvs());

test.each([
  { dialect: "serv", model: "gpt-5.4-mini-serv-kronos", keys: ["max_completion_tokens", "tools"] },
  { dialect: "openai", model: "gpt-5.4-mini", keys: ["max_completion_tokens"] },
  { dialect: "ollama", model: "gpt-5.4-mini", keys: ["max_tokens"] },
  { dialect: "llama.cpp", model: "gpt-5.4-mini", keys: ["max_completion_tokens"] },
  { dialect: "openrouter", model: "gpt-5.4-mini", keys: ["max_tokens", "provider"] },
] as const)("speaks the $dialect dialect", async ({ dialect, model, keys }) => {
  const fake = await start({ dialect });
  const reply = await ask({ ...fake.endpoint, features: "kronos", reasoningEffort: undefined }, question);

  expect(reply).toMatchObject({ value: answer, evidence: { model } });
  expect(Object.keys(fake.requests[0]!.body)).toEqual(["model", "messages", "response_format", ...keys]);
  expect(reply.evidence.servTools).toEqual(dialect === "serv" ? ["serv_prompt_guard"] : undefined);
  expect(reply.evidence.requestId).toMatch(dialect === "serv" ? fake.requests[0]!.requestId : /^chatcmpl-/);
});

test.each(["/", "/v1", "/v1/"])("takes a base address that ends in %s", async (ending) => {
  const fake = await start();
  const reply = await ask({ ...fake.endpoint, baseUrl: fake.url + ending }, question);
  expect(reply).toMatchObject({ value: answer });
});

test("keeps ranges off the wire and enforces them on the answer", async () => {
  const fake = await start();
  fake.play({ answer: { caps: [{ usd: 11, pattern: null }] } });

  expect(await ask(fake.endpoint, question)).toMatchObject({ fault: "off_schema" });
  const { schema } = fake.requests[0]!.body.response_format!.json_schema;
  expect(schema.properties!.caps!.items!.properties).toEqual({ usd: { type: "number" }, pattern: expect.anything() });
});

test("takes nothing from OPENAI_* variables", async () => {
  const [fake, other] = [await start({ dialect: "ollama", apiKey: null }), await start()];
  for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "planted");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-gateway-key: planted");
  vi.stubEnv("OPENAI_BASE_URL", other.url);

  expect(await ask(fake.endpoint, question)).toMatchObject({ value: answer });
  expect(JSON.stringify(fake.requests)).not.toContain("planted");
  expect(fake.requests[0]!.headers.authorization).toBeUndefined();
  expect(other.requests).toEqual([]);
});

test("does not credit PromptGuard to an endpoint that has none", async () => {
  const fake = await start();
  fake.play("guard_refusal");
  const reply = await ask({ ...fake.endpoint, dialect: "openai" }, question);
  expect(reply).toMatchObject({ fault: "refused" });
  expect(reply.evidence.promptGuard).toBeUndefined();
});

test("does not quote a key that cannot be sent", async () => {
  const fake = await start();
  const reply = await ask({ ...fake.endpoint, apiKey: "first\nsecond-half" }, question);
  expect(reply).toMatchObject({ fault: "connection" });
  expect(JSON.stringify(reply)).not.toContain("second-half");
});
