import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Hex } from "viem";
import { ROOT } from "@/e2e/support/server";

const CACHE = join(ROOT, "node_modules/.cache/tripwire-contracts");

async function compile(name: string, content: string): Promise<Hex> {
  const { default: solc } = await import("solc");
  const settings = {
    viaIR: true,
    evmVersion: "cancun",
    optimizer: { enabled: true },
    outputSelection: { "*": { [name]: ["evm.deployedBytecode.object"] } },
  };
  const input = { language: "Solidity", sources: { [name]: { content } }, settings };
  const { contracts, errors } = JSON.parse(solc.compile(JSON.stringify(input)));
  if (!contracts) throw new Error(`${name}.sol does not compile: ${JSON.stringify(errors)}`);
  return `0x${contracts[name][name].evm.deployedBytecode.object}`;
}

/** The deployed code of a contract in this folder. The compiler takes seconds to load, so each source is compiled once. */
export async function codeOf(name: string): Promise<Hex> {
  const source = readFileSync(new URL(`${name}.sol`, import.meta.url), "utf8");
  const file = join(CACHE, createHash("sha256").update(source).digest("hex"));
  if (!existsSync(file)) {
    mkdirSync(CACHE, { recursive: true });
    // Renamed into place, because another worker may be reading it.
    const draft = join(CACHE, randomUUID());
    writeFileSync(draft, await compile(name, source));
    renameSync(draft, file);
  }
  return readFileSync(file, "utf8") as Hex;
}
