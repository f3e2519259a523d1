import { TripwireError } from "@/lib/core/errors";

type ParamName<Path> = Path extends `${string}/:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParamName<`/${Tail}`>
    : Rest
  : never;

export type ParamsOf<Path> = Record<ParamName<Path>, string>;

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new TripwireError("invalid_request", "The path has a % that starts no escape. Write it as %25.");
  }
}

/** The values of a pattern's `:name` segments. A router has already matched the rest. */
export function paramsOf(pattern: string, url: string): Record<string, string> {
  if (!pattern.includes(":")) return {};
  const segments = new URL(url).pathname.split("/");
  const named = pattern
    .split("/")
    .flatMap((part, at) => (part.startsWith(":") ? [[part.slice(1), decodeSegment(segments[at] ?? "")]] : []));
  return Object.fromEntries(named);
}

/** An empty value means absent, as a form sends it. */
export function queryOf(url: string, params: Record<string, string>): Record<string, string> {
  const start = url.indexOf("?");
  if (start < 0) return {};
  const query = new Map<string, string>();
  for (const [name, value] of new URLSearchParams(url.slice(start))) {
    // Some hosts route by adding the path's parameters to the query, that of `app/api/[...apiPath]` among them.
    const param = name.replace(/^nxtP/, "");
    if (value === "" || param === "apiPath" || params[param] === value) continue;
    if (query.has(name)) {
      throw new TripwireError(
        "invalid_request",
        `The query gives ${JSON.stringify(name.slice(0, 60))} twice. Keep one.`,
      );
    }
    query.set(name, value);
  }
  return Object.fromEntries(query);
}
