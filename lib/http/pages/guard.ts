import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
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

/**
 * Every page calls this before it reads anything; a layout's call does not guard the pages inside it. Anyone else
 * is sent to sign in, and then back to the address they asked for, which proxy.ts notes.
 */
export async function requirePage(access: "viewer" | "owner"): Promise<Visit & { caller: Person }> {
  const { caller, ...visit } = await currentVisit();
  if (caller && caller.role !== "agent" && actsAs(caller, access)) return { ...visit, caller };
  const asked = returnPath((await headers()).get(PAGE_PATH_HEADER));
  redirect(signInPath(asked, actsAs(caller, "viewer") ? "owner" : undefined));
}
