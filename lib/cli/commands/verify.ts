import type { Command } from "commander";
import { report, type ReportOptions } from "@/lib/cli/output";
import { MB } from "@/lib/core/bytes";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { verifyProof } from "@/lib/proofs/verify";
import { readTextFile } from "@/lib/system/text-file";

function read(path: string): string {
  try {
    return readTextFile(path, MB);
  } catch (error) {
    throw new TripwireError("invalid_request", `${path} cannot be read: ${messageOf(error)}.`);
  }
}

async function verify(file: string, options: ReportOptions & { keys: string }): Promise<void> {
  const verdict = await verifyProof(read(file), read(options.keys));
  const words = verdict.ok
    ? [[`Valid, signed by key ${verdict.kid}.`, ...verdict.cautions].join(" "), JSON.stringify(verdict.claims, null, 2)]
    : `NOT VALID. ${verdict.problem}`;
  report(options, verdict, words);
  if (!verdict.ok) process.exitCode = 1;
}

export function define(command: Command): void {
  command
    .argument("<file>", "the proof of a receipt, a statement, a certificate or a ledger head")
    .requiredOption("--keys <file>", "the issuer's public keys, saved from /.well-known/jwks.json")
    .option("--json", "print the result as JSON")
    .action(verify);
}
