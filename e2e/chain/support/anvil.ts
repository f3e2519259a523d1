import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const ARCH = process.arch === "x64" ? "amd64" : process.arch;

/** The binary itself: the package's launcher would be one more process, and would outlive a kill. */
const BINARY = createRequire(import.meta.url).resolve(`@foundry-rs/anvil-${process.platform}-${ARCH}/bin/anvil`);

/** A real EVM node on a free loopback port. It mines a block for each transaction, and `finalized` is two blocks back. */
export async function startAnvil(flags: string[]) {
  const args = ["--host", "127.0.0.1", "--port", "0", "--slots-in-an-epoch", "1", ...flags];
  const child = spawn(BINARY, args, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "close");
  const kill = () => void child.kill("SIGKILL");
  process.once("exit", kill);
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      if (line.startsWith("Listening on ")) resolve(`http://${line.slice("Listening on ".length)}`);
    });
    exited.then(() => reject(new Error("anvil did not start")), reject);
  });
  return {
    url,
    async close() {
      process.off("exit", kill);
      kill();
      await exited;
    },
  };
}
