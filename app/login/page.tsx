import { Entrance } from "@/components/shell/logo";
import { Notice } from "@/components/ui";
import { currentVisit, type PageProps, readQuery } from "@/lib/http/pages/guard";
import { returnPath } from "@/lib/http/pages/return-path";
import { allowsPasskeys } from "@/lib/identity/passkey-origin";
import { hasPasskey } from "@/lib/identity/passkeys";
import { actsAs } from "@/lib/identity/principal";
import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { PasskeySignIn, SignInForm } from "./sign-in-form";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  const [{ caller, runtime, origin }, { next, needs }] = await Promise.all([currentVisit(), readQuery(searchParams)]);
  const ownerOnly = needs === "owner";
  if (actsAs(caller, ownerOnly ? "owner" : "viewer")) redirect(returnPath(next));
  const offersPasskey = allowsPasskeys(origin) && (await hasPasskey(runtime.db.read));
  return (
    <Entrance>
      <h1 className="text-xl font-semibold tracking-tight">Sign in</h1>
      {ownerOnly && (
        <Notice>That page is an owner&rsquo;s{caller?.role === "viewer" && ", and your sign-in is read-only"}.</Notice>
      )}
      {offersPasskey && <PasskeySignIn next={returnPath(next)} />}
      <SignInForm next={returnPath(next)} ownerOnly={ownerOnly} />
    </Entrance>
  );
}
