"use client";

import { ActionButton, answerChallenge, callApi } from "@/components/actions";
import { Field, Form } from "@/components/form";
import { Mono } from "@/components/ui";
import type { Session } from "@/lib/http/routes/session";
import type { PublicKeyCredentialRequestOptionsJSON as RequestOptions } from "@simplewebauthn/browser";
import { Fingerprint } from "lucide-react";
import { type ReactNode, useEffect } from "react";

function readSession(): Promise<Session> {
  return callApi({ method: "GET", path: "/api/session" });
}

async function signIn(path: string, body: object): Promise<void> {
  await callApi({ path, body });
  // A browser drops a Secure cookie sent over plain http without a word.
  if ((await readSession()).role) return;
  throw new Error(
    "That was right, but the browser did not keep the cookie. Allow cookies, and use https if COOKIE_SECURE is set.",
  );
}

async function signInWithPasskey(): Promise<void> {
  const options = await callApi<RequestOptions>({ path: "/api/login/options" });
  await signIn("/api/login/passkey", { credential: await answerChallenge(options, location.origin) });
}

export function PasskeySignIn({ next }: { next: string }): ReactNode {
  return (
    <div className="border-b pb-4">
      <ActionButton
        label="Use a passkey"
        icon={<Fingerprint aria-hidden />}
        size="lg"
        className="w-full"
        send={signInWithPasskey}
        done={() => ({ load: next })}
      />
    </div>
  );
}

export function SignInForm({ next, ownerOnly }: { next: string; ownerOnly: boolean }): ReactNode {
  // A link followed from Slack or mail arrives without the SameSite=Strict cookie. A request made from here has it.
  useEffect(() => {
    readSession().then(
      ({ role }) => (role === "owner" || (role && !ownerOnly)) && location.replace(next),
      () => undefined, // The form is there either way, and says what is wrong when it is used.
    );
  }, [next, ownerOnly]);

  const hint = (
    <>
      <Mono>TRIPWIRE_OWNER_TOKEN</Mono> from the server&rsquo;s settings, or the read-only token you were given.
    </>
  );
  return (
    <Form submit="Sign in" send={(body) => signIn("/api/login", body)} done={() => ({ load: next })}>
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
