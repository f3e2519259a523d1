import { z } from "zod";
import { isoTime } from "@/lib/core/time";
import { formatUsd, type Micros } from "@/lib/core/money/usd";
import { fail, type Finding, type HealthCheck, named, ok, warn } from "@/lib/system/health";
import type { Cli } from "./cli";
import type { PayFrom } from "./execute-request";
import { canPinPrice } from "./rail";
import { dollars, fieldsOf, maybe, message, problemOf } from "./reply";
import { findActiveSession } from "./sessions";

const OLDEST_KPASS = "6.8.9";
const INSTALL = "curl -fsSL https://cli.gokite.ai/install.sh | bash";
const DASHBOARD = "the Kite Passport dashboard";
const SIGN_IN = "kpass login init --email YOU, then KPASS_LOGIN_CODE=CODE kpass login verify --login-id ID";

const flag = maybe(z.boolean());
const statusSchema = z.object({
  user: z.object({ logged_in: flag, jwt_valid: flag }),
  agent: maybe(z.object({ registered: flag })),
});
const allowanceSchema = z.object({
  state: z.string(),
  amount: maybe(dollars),
  left: maybe(dollars),
  reset_at: message,
});
const balanceSchema = z.object({ total_usd_approx: dollars, assets: maybe(z.array(z.object({ partial: flag }))) });

async function version(cli: Cli, program: "kpass" | "ksearch"): Promise<Finding> {
  const run = await cli.text(program, "health", ["--version"]);
  const found = run.state === "exited" && run.exitCode === 0 ? /\d+\.\d+\.\d+/.exec(run.stdout)?.[0] : undefined;
  if (found === undefined) {
    const fix = `${INSTALL}, then set ${program.toUpperCase()}_BIN to the full path of ~/.kpass/bin/${program}`;
    // Without ksearch, payments still work: new payees just count as unlisted.
    const report = program === "kpass" ? fail : warn;
    return report(`${program} ${run.state === "exited" ? "printed no version" : run.reason}`, fix);
  }
  if (program === "kpass" && found.localeCompare(OLDEST_KPASS, "en", { numeric: true }) < 0) {
    return fail(`version ${found} is older than ${OLDEST_KPASS}`, INSTALL);
  }
  return ok(`version ${found}`);
}

async function account(cli: Cli, cwd: string): Promise<Finding> {
  const answer = await cli.json("kpass", "health", ["status"]);
  // The booleans are read whatever the exit code, which is not documented for a signed-out user.
  const status = answer.state === "replied" ? statusSchema.safeParse(answer.reply).data : undefined;
  if (!status && !(answer.state === "replied" && answer.exitCode === 3)) {
    return fail(problemOf(answer), `Check the network, then run kpass status in ${cwd}`);
  }
  if (!status?.user.logged_in || status.user.jwt_valid === false) {
    return fail("signed out", `In ${cwd}: ${SIGN_IN}`);
  }
  if (!status.agent?.registered) {
    return fail("no agent is registered", `In ${cwd}: kpass agent:register --type tripwire`);
  }
  return ok("signed in, agent registered");
}

async function allowance(cli: Cli, policyMicros: Micros | undefined): Promise<Finding> {
  const answer = await cli.json("kpass", "health", ["allowance", "status"]);
  const found = fieldsOf(allowanceSchema, answer);
  if (!found) return fail(problemOf(answer), "Run kpass allowance status");
  const { state, amount, left, reset_at } = found;
  const resets = reset_at === undefined ? "" : `; resets ${reset_at}`;
  if (state === "used_up") return fail(`used up${resets}`, `Raise it in ${DASHBOARD}`);
  if (state !== "active") {
    const fix = `Set an allowance in ${DASHBOARD}, or set KITE_PAY_FROM=session and KITE_SESSION_ID`;
    return fail(`no active allowance (${state})`, fix);
  }
  if (amount === undefined || left === undefined) return ok(`active${resets}`);
  const detail = `${formatUsd(left)} of ${formatUsd(amount)} left${resets}`;
  if (policyMicros === undefined || policyMicros <= amount) return ok(detail);
  return warn(
    `${detail}; the policy allows ${formatUsd(policyMicros)}`,
    `Lower allowanceUsd in the policy, or raise the allowance in ${DASHBOARD}`,
  );
}

async function session(cli: Cli, sessionId: string): Promise<Finding> {
  const found = await findActiveSession(cli, "health", sessionId);
  const fix = "Set KITE_SESSION_ID to an id from kpass session list --status active";
  if ("problem" in found) return fail(found.problem, fix);
  if (!found.session) return fail("KITE_SESSION_ID is not an active session", fix);
  const { expires_at } = found.session;
  return ok(expires_at === undefined ? "active" : `active until ${isoTime(expires_at)}`);
}

/** An allowance is a limit and not funds: the wallet under it can be empty. */
async function wallet(cli: Cli): Promise<Finding> {
  const answer = await cli.json("kpass", "health", ["wallet", "balance"]);
  const found = fieldsOf(balanceSchema, answer);
  const retry = "Run kpass wallet balance";
  if (!found) return warn(problemOf(answer), retry);
  if (found.total_usd_approx > 0) return ok(`about ${formatUsd(found.total_usd_approx)}`);
  if (found.assets?.some(({ partial }) => partial)) return warn("not fully read", retry);
  return fail("empty", `Add USDC on Base in ${DASHBOARD}`);
}

async function network(cli: Cli): Promise<Finding> {
  const answer = await cli.json("kpass", "health", ["sandbox", "status"]);
  const mode = fieldsOf(z.object({ mode: z.string() }), answer)?.mode;
  if (mode === undefined) return warn(problemOf(answer), "Run kpass sandbox status");
  if (mode !== "sandbox") return ok("real money");
  return warn("sandbox: payments use test money", "Turn it off: see kpass sandbox --help");
}

async function pinning(cli: Cli): Promise<Finding> {
  if (await canPinPrice(cli, "health")) return ok("Kite pays only the checked price (--amount)");
  return warn("no --amount, so a raised price shows only after paying", INSTALL);
}

/** Read-only. Stops at a fault that would fail every later check too, so that one cause makes one line. */
export async function checkKite(
  cli: Cli,
  { cwd, payFrom }: { cwd: string; payFrom: PayFrom },
  policyAllowanceMicros?: Micros,
): Promise<HealthCheck[]> {
  const programs = await named({ kpass: version(cli, "kpass"), ksearch: version(cli, "ksearch") });
  if (programs.some(({ state }) => state === "fail")) return programs;
  const signIn = { name: "Kite account", ...(await account(cli, cwd)) };
  if (signIn.state === "fail") return [...programs, signIn];
  const payer =
    payFrom.kind === "session"
      ? named({ "Kite session": session(cli, payFrom.sessionId) })
      : named({ "Kite allowance": allowance(cli, policyAllowanceMicros) });
  const rest = named({ "Kite wallet": wallet(cli), "Kite network": network(cli), "Price pinning": pinning(cli) });
  return [...programs, signIn, ...(await Promise.all([payer, rest])).flat()];
}
