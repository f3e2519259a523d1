import { expect, test } from "vitest";
import { inspectConfig } from "@/lib/config/config";
import { endpointOf } from "./endpoints";

const BASE = "eip155:8453";
const SOLANA = "solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp";

const read = (variables: Record<string, string>) => inspectConfig({ variables, problems: [], cwd: "/" });

test("each network gets its own endpoint, whose key is kept secret", () => {
  const X402_RPC_URLS = `${BASE}=https://base.example/?key=a1, ${SOLANA} = https://solana.example/b2`;
  const { config, problems } = read({ X402_RPC_URLS, X402_NETWORKS: `${BASE},${SOLANA}` });
  const urls = ["https://base.example/?key=a1", "https://solana.example/b2"];
  expect(problems).toEqual([]);
  expect([BASE, SOLANA].map((network) => endpointOf(config.x402, network))).toEqual(urls);
  expect(config.secrets).toEqual(expect.arrayContaining(urls));
});

test.each([
  "https://base.example/key",
  "base=https://base.example/key",
  `${BASE}=wss://base.example/key`,
  `${BASE}=https://base.example/key,${BASE}=https://other.example`,
])("%s is refused without being repeated", (X402_RPC_URLS) => {
  const { problems } = read({ X402_RPC_URLS });
  expect(problems).toEqual([expect.stringMatching(/^X402_RPC_URLS must (list pairs|give each)/)]);
  expect(problems[0]).not.toContain("base.example");
});

test("the unnamed endpoint serves Solana only when nothing else is paid on", () => {
  const rpcUrl = "https://rpc.example";
  expect(endpointOf({ networks: [BASE, SOLANA], rpcUrl }, BASE)).toBe(rpcUrl);
  expect(endpointOf({ networks: [BASE, SOLANA], rpcUrl }, SOLANA)).toBeUndefined();
  expect(endpointOf({ networks: [SOLANA], rpcUrl }, SOLANA)).toBe(rpcUrl);
});
