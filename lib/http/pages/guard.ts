import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache, type ReactNode } from "react";
import { actsAs, type Person, type Principal } from "@/lib/identity/principal";
import { isTripwireError } from "@/lib/core/errors";
import { getRuntime } from "@/lib/runtime/current";
import type { Runtime } from "@/lib/runtime/runtime";
import { requestOrigin } from "@/lib/http/guards/client-address";
import { identify } from "@/lib/http/guards/identify";
import { PAGE_PATH_HEADER, returnPath, signInPath } from "./return-path";
import { checkHost } from "@/lib/http/guards/site";

interface Visit {
  runtime: Runtime;
  caller: Principal | undefined;
  /** The scheme, host and port in the visitor's address bar. */
  origin: string;
}

/** Who is looking, worked out once for a layout and its page. */
export const currentVisit = cache(async (): Promise<Visit> => {
  // Headers first: reading them is what stops Next from rendering the page, and opening a database, at build time.
  const sent = await headers();
  const runtime = await getRuntime();
  const origin = requestOrigin(sent, runtime.config);
  try {
    checkHost(sent, runtime.config);
    return { runtime, origin, caller: await identify(runtime, sent, "viewer") };
  } catch (error) {
    if (!isTripwireError(error) || error.code === "unavailable") throw error;
    if (error.code === "forbidden") notFound();
    return { runtime, origin, caller: undefined };
  }
});

interface Admitted extends Visit {
  caller: Person;
  isOwner: boolean;
}

/** Anyone else is sent to sign in, and then back to the address they asked for, which proxy.ts notes. */
export async function requirePage(access: "viewer" | "owner"): Promise<Admitted> {
  const { caller, ...visit } = await currentVisit();
  if (caller && caller.role !== "agent" && actsAs(caller, access))
    return { ...visit, caller, isOwner: caller.role === "owner" };
  const asked = returnPath((await headers()).get(PAGE_PATH_HEADER));
  redirect(signInPath(asked, actsAs(caller, "viewer") ? "owner" : undefined));
}

/** What Next gives a page. `Param` names the bracketed parts of its path. */
export interface PageProps<Param extends string = never> {
  params: Promise<Record<Param, string>>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

type Query = Partial<Record<string, string>>;

/** A page's parameters: the first of each name, and none that is blank. */
export async function readQuery(searchParams: PageProps["searchParams"]): Promise<Query> {
  const entries = Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0]?.trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** Every page is guarded before it reads anything, since a layout's guard does not cover the pages inside it. */
export function guardedPage<Param extends string = never>(
  access: "viewer" | "owner",
  draw: (visit: Admitted & { params: Record<Param, string>; query: Query }) => ReactNode,
): (props: PageProps<Param>) => Promise<ReactNode> {
  return async ({ params, searchParams }) =>
    draw({ ...(await requirePage(access)), params: await params, query: await readQuery(searchParams) });
}
