import { Command } from "commander";
import { isTripwireError, messageOf } from "@/lib/core/errors";
import manifest from "@/package.json";
import { warn } from "./output";

/** Each has a file of its name in `commands/`, loaded only when it runs. */
const COMMANDS = {
  init: "Write .env and a safe policy.json",
  start: "Serve the dashboard and the API",
  worker: "Advance payments without serving",
  demo: "Play the seven demo payments on throw-away state",
  doctor: "Check the set-up without changing anything",
  halt: "Stop every payment, transfer and paid check",
  resume: "Lift a halt",
  run: "Run a program whose paid requests go through Tripwire",
  mcp: "Serve MCP over stdio, forwarding to a running server",
  policy: "Check or apply a policy file",
  replay: "Run six weeks of seeded traffic through the ladder",
  wallet: "Manage the x402 rail's wallet",
  people: "List people, and recover from a quorum that cannot be met",
  passkeys: "Reset lost passkeys",
  payouts: "Set up and work supplier payouts",
  lessons: "List and try lessons",
  hook: "Run or install the Claude Code hook",
  ledger: "Verify the ledger",
  verify: "Check a signed proof, with no server",
  backup: "Write an encrypted snapshot",
  restore: "Restore a snapshot, halted",
  "security-check": "Audit this installation",
  "serv-bench": "Score the task check on ten labelled payments",
};

interface CommandModule {
  define(command: Command): void;
}

/** Every command by name, and the wanted one with its flags and subcommands. */
export async function programFor(wanted: string | undefined): Promise<Command> {
  const program = new Command("tripwire").description("A firewall between AI agents and money.").showHelpAfterError();
  // Only without a command, so that `tripwire run -- python --version` is the program's own.
  if (!wanted || wanted.startsWith("-")) program.version(manifest.version);
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name === wanted) ((await import(`./commands/${name}.ts`)) as CommandModule).define(command);
  }
  return program;
}

export async function main(argv: string[]): Promise<void> {
  const wanted = argv[2] === "help" ? argv[3] : argv[2];
  try {
    await (await programFor(wanted)).parseAsync(argv);
  } catch (error) {
    warn(isTripwireError(error) ? error.message : `tripwire ${wanted} failed: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
