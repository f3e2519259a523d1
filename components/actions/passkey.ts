import {
  type AuthenticationResponseJSON,
  browserSupportsWebAuthn,
  type PublicKeyCredentialCreationOptionsJSON as CreationOptions,
  type PublicKeyCredentialRequestOptionsJSON as RequestOptions,
  type RegistrationResponseJSON,
  startAuthentication,
  startRegistration,
} from "@simplewebauthn/browser";

const CLOSED = "The passkey prompt was closed or timed out. Nothing changed.";
const FAILURES: Record<string, string> = {
  NotAllowedError: CLOSED,
  AbortError: CLOSED,
  InvalidStateError: "This device already holds a passkey for Tripwire.",
};

async function prompt<Answer>(start: () => Promise<Answer>): Promise<Answer> {
  if (!browserSupportsWebAuthn()) {
    throw new Error("This browser offers no passkeys here. Use Safari, Chrome or Firefox, over https.");
  }
  return start().catch((cause: Error) => {
    throw new Error(FAILURES[cause.name] ?? `The passkey could not be used (${cause.name}). Nothing changed.`);
  });
}

export async function answerChallenge(
  optionsJSON: RequestOptions,
  enrolledAt = "",
): Promise<AuthenticationResponseJSON> {
  if (optionsJSON.rpId !== location.hostname) {
    const onAddress = /^(\[.*\]|[\d.]+)$/.test(location.hostname);
    const why = onAddress ? "Browsers refuse passkeys on an IP address" : "A passkey works only where it was added";
    throw new Error(`This needs your passkey. ${why}: open ${enrolledAt}${location.pathname} and do it there.`);
  }
  return prompt(() => startAuthentication({ optionsJSON }));
}

export function createCredential(optionsJSON: CreationOptions): Promise<RegistrationResponseJSON> {
  return prompt(() => startRegistration({ optionsJSON }));
}
