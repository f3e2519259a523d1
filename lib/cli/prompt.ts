import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { TripwireError } from "@/lib/core/errors";
import { decodeText } from "@/lib/system/text-file";

const MAX_PIPED_BYTES = 4096;

export function isInteractive(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

function readLine(question: string, output: Writable): Promise<string> {
  const lines = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  return new Promise<string>((resolve, reject) => {
    lines.once("close", () => reject(new TripwireError("invalid_request", "\nCancelled.")));
    lines.question(question, resolve);
  }).finally(() => lines.close());
}

/** Asks on the terminal. An empty answer means `fallback`. */
export async function ask(question: string, fallback = ""): Promise<string> {
  const answer = await readLine(`${question}${fallback && ` [${fallback}]`}: `, process.stderr);
  return answer.trim() || fallback;
}

async function readPiped(): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_PIPED_BYTES) {
      throw new TripwireError(
        "too_large",
        `Standard input holds more than ${MAX_PIPED_BYTES} bytes. Pipe in the secret alone.`,
      );
    }
  }
  return decodeText(bytes, "Standard input").replace(/[\r\n]+$/, "");
}

/** Reads a secret without showing it, or all of standard input when that is piped. */
export async function askHidden(question: string): Promise<string> {
  if (!process.stdin.isTTY) return readPiped();
  // Echo goes off before the question shows, so a quick paste is hidden too.
  const answer = readLine("", new Writable({ write: (_chunk, _encoding, done) => done() }));
  process.stderr.write(`${question}: `);
  return answer.finally(() => process.stderr.write("\n"));
}
