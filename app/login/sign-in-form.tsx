"use client";

import { type ReactNode, useActionState, useEffect } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Mono } from "@/components/ui/code";
import { Field, Input } from "@/components/ui/field";
import { messageOf } from "@/lib/core/errors";
import type { Session } from "@/lib/http/routes/session";

export function SignInForm({ next, ownerOnly }: { next: string; ownerOnly: boolean }): ReactNode {
  // A link followed from Slack or mail arrives without the SameSite=Strict cookie. A request made from here has it.
  useEffect(() => {
    callApi<Session>("GET", "/api/session").then(
      ({ role }) => (role === "owner" || (role === "viewer" && !ownerOnly)) && location.replace(next),
      () => undefined, // The form is there either way, and says what is wrong when it is used.
    );
  }, [next, ownerOnly]);

  async function signIn(_lastError: string | undefined, form: FormData): Promise<string | undefined> {
    try {
      await callApi("POST", "/api/login", { token: form.get("token") });
      // A browser drops a Secure cookie sent over plain http without a word.
      if (!(await callApi<Session>("GET", "/api/session")).role) {
        return "The token is right, but the browser did not keep the cookie. Allow cookies, and use https if COOKIE_SECURE is set.";
      }
      location.replace(next);
      return undefined;
    } catch (cause) {
      return messageOf(cause);
    }
  }
  const [error, action, pending] = useActionState(signIn, undefined);

  const hint = (
    <>
      <Mono>TRIPWIRE_OWNER_TOKEN</Mono> from the server&rsquo;s settings, or the read-only token you were given.
    </>
  );
  return (
    <form action={action} className="space-y-4">
      <input type="text" name="username" autoComplete="username" value="tripwire" readOnly hidden />
      <Field label="Token" hint={hint} error={error}>
        <Input name="token" type="password" autoComplete="current-password" required autoFocus />
      </Field>
      <Button type="submit" variant="primary" pending={pending} className="w-full">
        Sign in
      </Button>
    </form>
  );
}
