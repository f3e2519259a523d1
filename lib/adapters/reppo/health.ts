import { z } from "zod";
import { plural } from "@/lib/core/text";
import { fail, type Finding, type HealthCheck, ok } from "@/lib/system/health";
import { callReppo, CREDITS_PER_EVALUATION, errorOf, evaluationsPath, type ReppoOptions, secretSetting } from "./api";

const LOW_EVALUATIONS = 5;
const PUBLIC_NOTE = "Its evaluations are public.";

function judgeBalance(credits: number): Finding {
  const left = Math.floor(credits / CREDITS_PER_EVALUATION);
  const detail = `${credits} credits, enough for ${plural(left, "evaluation")}. ${PUBLIC_NOTE}`;
  if (left >= LOW_EVALUATIONS) return ok(detail);
  return { state: left === 0 ? "fail" : "warn", detail, fix: "Buy more credits at eval.reppo.xyz." };
}

async function examine(options: ReppoOptions): Promise<Finding> {
  // An account has no balance to read. Asking for an evaluation that does not exist shows whether its key is taken.
  const isAccount = options.kind === "api_key";
  const path = isAccount ? `${evaluationsPath(options)}/tripwirehealthcheck` : "/api/v1/x402/credits";
  const reply = await callReppo(options, path);
  const unreachable = (detail: string): Finding =>
    fail(detail, "Check REPPO_BASE_URL and the network, or try again later.");
  if ("fault" in reply) return unreachable(`Reppo ${reply.reason}.`);
  if (reply.status === 401) {
    return fail("The credential was refused.", `Correct ${secretSetting(options)}.`);
  }
  if (isAccount && reply.status === 404 && errorOf(reply, options)) {
    return ok(`The key is accepted. ${PUBLIC_NOTE}`);
  }
  const credits = z.object({ balance: z.number().min(0) }).safeParse(reply.json).data?.balance;
  if (reply.status === 200 && credits !== undefined) return judgeBalance(credits);
  return unreachable(`Reppo gave an unexpected answer (HTTP ${reply.status}).`);
}

/** Reads only: it submits nothing and spends no credits. */
export async function checkReppoHealth(options: ReppoOptions): Promise<HealthCheck[]> {
  return [{ name: "Reppo", ...(await examine(options)) }];
}
