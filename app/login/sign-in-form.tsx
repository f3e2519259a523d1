"use client";

import { callApi } from "@/components/actions";
import { Field, Form } from "@/components/form";
import { Mono } from "@/components/ui";
import type { Session } from "@/lib/http/routes/session";
import { type ReactNode, useEffect } from "react";

function readSession(): Promise<Session> {
  return callApi({ method: "GET", path: "/api/session" });
}

async function signIn(body: { token: string }): Promise<void> {
  await callApi({ path: "/api/login", body });
  // A browser drops a Secure cookie sent over plain http without a word.
  if ((await readSession()).role) return;
  throw new Error(
    "The token is right, but the browser did not keep the cookie. Allow cookies, and use https if COOKIE_SECURE is set.",
  );
}

export function SignInForm({ next, ownerOnly }: { next: string; ownerOnly: boolean }): ReactNode {
  // A link followed from Slack or mail arrives without the SameSite=Strict cookie. A request made from here has it.
  useEffect(() => {
    readSession().then(
      ({ role }) => (role === "owner" || (role === "viewer" && !ownerOnly)) && location.replace(next),
      () => undefined, // The form is there either way, and says what is wrong when it is used.
    );
  }, [next, ownerOnly]);

  const hint = (
    <>
      <Mono>TRIPWIRE_OWNER_TOKEN</Mono> from the server&rsquo;s settings, or the read-only token you were given.
    </>
  );
  return (
    <Form submit="Sign in" send={signIn} done={() => ({ load: next })}>
      <input type="text" name="username" autoComplete="username" value="tripwire" readOnly hidden />
      <Field
        name="token"
        label="Token"
        hint={hint}
        type="password"
        autoComplete="current-password"
        required
        autoFocus
      />
    </Form>
  );
}
