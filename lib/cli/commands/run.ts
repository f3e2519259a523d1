import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { z } from "zod";
import { warn } from "@/lib/cli/output";
import { createAuthority } from "@/lib/cli/run/authority";
import { type Ending, exitAs, runChild } from "@/lib/cli/run/child";
import { checkAccess, createPayer } from "@/lib/cli/run/payer";
import { startProxy } from "@/lib/cli/run/proxy";
import { createRelay } from "@/lib/cli/run/relay";
import { createUpstream, trustedCertificates } from "@/lib/cli/run/upstream";
import { DEFAULT_WAIT_SECONDS } from "@/lib/client/gateway";
import { readAgentSettings } from "@/lib/config/commands";
import { readEnvironment } from "@/lib/config/environment";
import { readNetworkSettings } from "@/lib/config/network";
import { childEnvironment } from "@/lib/config/run";
import { wholeNumber } from "@/lib/config/setting";
import { messageOf } from "@/lib/core/errors";
import { positiveUsdSchema } from "@/lib/core/money/schema";
import { packagePath } from "@/lib/system/package-path";
import { inTempFolder } from "@/lib/system/temp-folder";

interface Flags {
  task?: string;
  purpose?: string;
  maxUsd?: number;
  mandate?: string;
  tag?: Record<string, string>;
  wait: number;
  maxBodyMb: number;
}

/** As `env` and `timeout` have them, apart from the codes that programs commonly use. */
const EXIT = { notStarted: 125, notExecutable: 126, notFound: 127 };

const HELP = `
Example:
  tripwire run --task "Plan next week's sailings" --max-usd 0.05 -- curl https://tides.example/rotterdam

Settings:
  TRIPWIRE_URL        the running server (default http://127.0.0.1:8787)
  TRIPWIRE_AGENT_KEY  this agent's key, which the program never sees; the open demo needs none`;

const say = (line: string): void => warn(`tripwire: ${line}`);

const parsedBy = (schema: z.ZodType<number>) => (value: string) => {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new InvalidArgumentError(`It ${parsed.error.issues[0]?.message}.`);
  return parsed.data;
};

function addTag(tag: string, earlier: Flags["tag"]): Flags["tag"] {
  const [, name, value] = /^([^=]+)=(.+)$/.exec(tag) ?? [];
  if (!name || !value) throw new InvalidArgumentError("Write it as name=value, such as project=atlas.");
  return { ...earlier, [name]: value };
}

function unstarted(program: string, error: NodeJS.ErrnoException): Ending {
  const isMissing = error.code === "ENOENT";
  say(
    isMissing ? `${program} was not found. Check its name and the PATH.` : `${program} cannot be run (${error.code}).`,
  );
  return isMissing ? EXIT.notFound : EXIT.notExecutable;
}

async function run(program: string, args: string[], flags: Flags): Promise<Ending> {
  const environment = readEnvironment();
  const server = readAgentSettings(environment.variables);

  const network = readNetworkSettings();
  const trusted = trustedCertificates(network.caFiles);
  const upstream = createUpstream(network, trusted);
  const tripwire = { ...server, upstream };
  const [authority] = await Promise.all([createAuthority(), checkAccess(tripwire)]);

  const { task, purpose, maxUsd, mandate, tag, wait, maxBodyMb } = flags;
  const terms = { agentTask: task, purpose, maxUsd, mandateId: mandate, tags: tag, waitSeconds: wait };
  const pay = createPayer(tripwire, terms, say);
  const proxy = await startProxy(authority, createRelay({ upstream, pay, maxBodyMb, say }));
  return inTempFolder("run", async (folder) => {
    const caFile = join(folder, "ca.pem");
    writeFileSync(caFile, [authority.certificate, ...trusted, ""].join("\n"));
    const nodePreloadFile = packagePath("dist", "run-preload.cjs");
    const { variables, withheld } = childEnvironment(environment, { proxyUrl: proxy.url, caFile, nodePreloadFile });
    const unexpected = withheld.filter((name) => !name.startsWith("TRIPWIRE_"));
    if (unexpected.length > 0) say(`Withheld from the program, as Tripwire's secrets: ${unexpected.join(", ")}.`);
    return runChild(program, args, variables).catch((error) => unstarted(program, error));
  }).finally(proxy.close);
}

export function define(command: Command): void {
  command
    .usage("[options] -- <program> [args...]")
    .argument("<program>", "the program to run, after --")
    .argument("[args...]", "its arguments")
    .option("--task <text>", "the task that the agent was given (default: the mandate's, or the policy's)")
    .option("--purpose <text>", "what the purchases are for (default: each request's method and path)")
    .option(
      "--max-usd <amount>",
      "the most that one request may cost (default: the agent's cap)",
      parsedBy(positiveUsdSchema),
    )
    .option("--mandate <id>", "the owner's mandate that the purchases fall under")
    .option("--tag <name=value>", "a tag for each receipt; repeat for more", addTag)
    .option(
      "--wait <seconds>",
      "how long a request waits for a decision",
      parsedBy(wholeNumber(0, 900)),
      DEFAULT_WAIT_SECONDS,
    )
    .option(
      "--max-body-mb <size>",
      "the largest request body that can be paid for",
      parsedBy(wholeNumber(1, 10_000)),
      100,
    )
    .addHelpText("after", HELP)
    .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.notStarted))
    .action(async (program: string, args: string[], flags: Flags) => {
      const ending = await run(program, args, flags).catch((error) => {
        say(`${program} was not started. ${messageOf(error)}`);
        return EXIT.notStarted;
      });
      exitAs(ending);
    });
}
