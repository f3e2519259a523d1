import { currentVisit } from "@/lib/http/pages/guard";
import { namer } from "@/lib/identity/people";
import { cache, type ReactNode } from "react";

const names = cache(async () => namer((await currentVisit()).runtime.db.read));

/** An actor of the ledger: a person by their name, and anything else as it is. */
export async function Actor({ id }: { id: string }): Promise<ReactNode> {
  return <bdi>{(await names())(id)}</bdi>;
}
