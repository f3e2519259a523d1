import { isIP } from "node:net";
import { z } from "zod";
import { findRailNetwork, railNetworkIds } from "@/lib/adapters/x402/chains/networks";
import { warn } from "@/lib/cli/output";
import { ask } from "@/lib/cli/prompt";
import { oneOf, webAddress } from "@/lib/config/setting";
import { TripwireError } from "@/lib/core/errors";
import { parseUsd } from "@/lib/core/money/usd";
import { parsePayee } from "@/lib/screening/payee";
import { DIALECTS } from "@/lib/config/models";

const words = z.string().transform((text) => [...new Set(text.split(/[\s,;]+/).filter(Boolean))]);

const dollars = z.string().transform((text, context) => {
  // A comma counts only as a thousands mark: "1,5" is refused, not read as 15.
  const micros = parseUsd(text.replace(/^\$\s*/, "").replace(/(?<=[1-9]\d*),(?=\d{3}\b)/g, ""));
  if (!micros) context.addIssue("must be an amount of dollars above zero, such as 25 or 0.50");
  return micros ?? z.NEVER;
});

const networks = z.string().transform((text, context) => {
  const names = text.split(",").map((name) => name.trim());
  const found = names.map((name) => findRailNetwork(name) ?? findRailNetwork(name.toLowerCase().replaceAll(" ", "-")));
  const known = found.filter((network) => network !== undefined);
  if (known.length < found.length)
    context.addIssue(`must be base-sepolia, base, solana or one of ${railNetworkIds().join(", ")}`);
  // Limits count both alike, so test tokens would use up a real allowance.
  else if (new Set(known.map(({ testnet }) => testnet)).size > 1) context.addIssue("must not mix test and real money");
  return [...new Map(known.map((network) => [network.id, network])).values()];
});

const payee = z.string().transform((text, context) => {
  const parsed = parsePayee(text);
  if ("problem" in parsed) context.addIssue(`has ${text}, which ${parsed.problem}`);
  return "payee" in parsed ? parsed.payee.id : z.NEVER;
});

const agentId = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u, "must be names of letters, digits, dots and dashes");

const publicOrigin = z
  .string()
  .transform((text) => (text.includes("://") ? text : `https://${text}`))
  .pipe(z.url({ protocol: /^https$/, error: "must be an https address: a phone offers passkeys nowhere else" }))
  .transform((text) => new URL(text))
  .refine(
    ({ hostname }) => !isIP(hostname.replace(/[[\]]/g, "")),
    "must be a host name: passkeys do not work on an IP address",
  )
  .refine(({ href, origin }) => href === `${origin}/`, "must have no path: Tripwire is served from the root")
  .transform(({ origin }) => origin);

const rpcAddress = z
  .url({ protocol: /^https?$/, error: "must be the address of a JSON-RPC endpoint" })
  .transform((text) => new URL(text).href.replaceAll(",", "%2C"));

const orNone = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((text) => text || undefined, schema.optional());

interface Question<Answer> {
  flag: string;
  text: string;
  fallback?: string;
  schema: z.ZodType<Answer>;
}

export const QUESTIONS = {
  rail: {
    flag: "--rail <name>",
    text: "Pay from Tripwire's own wallet (x402) or through Kite (kite)",
    fallback: "x402",
    schema: oneOf(["x402", "kite"]),
  },
  network: {
    flag: "--network <name>",
    text: "Networks: base-sepolia or solana-devnet for test tokens, base or solana for real money, with commas between",
    fallback: "base-sepolia",
    schema: networks,
  },
  rpcUrl: {
    flag: "--rpc-url <url>",
    text: "The first network's JSON-RPC address, in place of its public one (optional)",
    schema: orNone(rpcAddress),
  },
  agents: {
    flag: "--agents <names>",
    text: "Your agents' names, with commas between",
    fallback: "my-agent",
    schema: words.pipe(z.array(agentId).min(1, "must name an agent")),
  },
  allowance: {
    flag: "--allowance <usd>",
    text: "Most that all agents may spend in a month, in dollars",
    fallback: "100",
    schema: dollars,
  },
  cap: { flag: "--cap <usd>", text: "Most that one payment may be, in dollars", schema: dollars },
  askAbove: {
    flag: "--ask-above <usd>",
    text: "Above what amount shall I ask you? From it up, a payment needs the model below or you",
    schema: dollars,
  },
  model: {
    flag: "--model <kind>",
    text: "A model to check that larger payments fit their task: none, openai (or any compatible server), anthropic, openrouter, ollama, llama.cpp or serv",
    fallback: "none",
    schema: oneOf(["none", ...DIALECTS]),
  },
  modelUrl: { flag: "--model-url <url>", text: "Its address", schema: webAddress },
  modelName: {
    flag: "--model-name <name>",
    text: "The model's name",
    schema: z.string().regex(/^[\w./:@+-]+$/, "must be a model's name, as its provider writes it"),
  },
  payees: {
    flag: "--payees <domains>",
    text: "Services you already trust, with commas between (optional)",
    schema: words.pipe(z.array(payee)),
  },
  publicUrl: {
    flag: "--public-url <url>",
    text: "The https address your phone will use, behind a proxy or tunnel (optional)",
    schema: orNone(publicOrigin),
  },
} satisfies Record<string, Question<unknown>>;

export type Flags = Partial<Record<keyof typeof QUESTIONS, string>>;

/** A bad flag ends the command. A bad answer is asked for again. */
export async function answer<Answer>(
  { flag, text, fallback = "", schema }: Question<Answer>,
  given: string | undefined,
  mayAsk: boolean,
): Promise<Answer> {
  const asking = mayAsk && given === undefined;
  for (;;) {
    const parsed = schema.safeParse(asking ? await ask(text, fallback) : (given ?? fallback).trim());
    if (parsed.success) return parsed.data;
    const problem = parsed.error.issues[0]?.message;
    if (!asking) throw new TripwireError("invalid_request", `${flag.split(" ")[0]} ${problem}. Nothing was written.`);
    warn(`The answer ${problem}.`);
  }
}
