import { knownPayeeOf, type Policy } from "@/lib/ladder/policy";
import { payeeOf } from "@/lib/screening/payee";

/** Lower-case words with single spaces, so that "Ops-Agent" and "ops agent" compare equal. */
export function plainWords(text: string): string {
  const folded = text.normalize("NFKC").toLowerCase();
  return folded.match(/[\p{L}\p{N}]+/gu)?.join(" ") ?? "";
}

/** "research" for "the Research Agent" and for "research-agent". */
export function agentStem(name: string): string {
  return plainWords(name)
    .replace(/^(?:the|our|my) /, "")
    .replace(/ (?:agent|bot)$/, "");
}

/** The one agent that a name can mean. */
export function findAgent(name: string, agents: string[]): string | undefined {
  if (agents.includes(name)) return name;
  for (const simplify of [plainWords, agentStem]) {
    const matches = agents.filter((agent) => simplify(agent) === simplify(name));
    if (matches.length > 0) return matches.length === 1 ? matches[0] : undefined;
  }
  return undefined;
}

/** Listed payees by the names that mean only one of them: the name in the policy, and "cloudhost" for cloudhost.example. */
export function payeeNicknames(policy: Policy): Map<string, string> {
  const owners = new Map<string, Set<string>>();
  for (const { payee, name } of [...policy.knownPayees, ...policy.denyList].map(knownPayeeOf)) {
    const label = payeeOf(payee).group.split(".")[0];
    for (const nickname of [name, label].map((text) => plainWords(text ?? "")).filter(Boolean)) {
      owners.set(nickname, (owners.get(nickname) ?? new Set<string>()).add(payee));
    }
  }
  return new Map(
    [...owners].flatMap(([nickname, [only, ...more]]) => (only && more.length === 0 ? [[nickname, only]] : [])),
  );
}
