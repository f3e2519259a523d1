import { callApi } from "@/components/actions";
import { hrefWith } from "@/components/ui";
import { sameAgent } from "@/lib/ladder/agent-id";
import type { Problems } from "./values";

async function doubtAbout(typed: string): Promise<string | undefined> {
  const path = hrefWith("/suggestions", { of: "agents", q: typed.slice(0, 200) });
  const like = Object.keys(await callApi<object>({ method: "GET", path }));
  if (like.some((agent) => sameAgent(agent, typed))) return undefined;
  const guess = like[0] ? ` Did you mean ${like[0]}?` : "";
  return `No such agent.${guess} If it is one that you will add, send this again.`;
}

/** A rule for a misspelt agent binds nobody, so each newly typed name that is unknown is asked about, once. */
export async function unknownAgents(controls: HTMLInputElement[], asked: Set<string>): Promise<Problems> {
  const problems: Problems = {};
  const typedAnew = controls.filter(({ dataset, value, defaultValue }) => dataset.knownAgent && value !== defaultValue);
  for (const { name, value } of typedAnew) {
    const typed = value.trim();
    if (typed === "" || typed === "*" || asked.has(typed)) continue;
    const doubt = await doubtAbout(typed);
    if (!doubt) continue;
    problems[name] = doubt;
    asked.add(typed);
  }
  return problems;
}
