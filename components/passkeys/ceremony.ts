import {
  type AuthenticationResponseJSON,
  browserSupportsWebAuthn,
  type PublicKeyCredentialCreationOptionsJSON,
  type PublicKeyCredentialRequestOptionsJSON,
  type RegistrationResponseJSON,
  startAuthentication,
  startRegistration,
} from "@simplewebauthn/browser";

const FAILURES: Record<string, string> = {
  NotAllowedError: "The passkey prompt was closed or timed out. Nothing changed.",
  InvalidStateError: "This device already holds a passkey for Tripwire.",
};

async function prompt<Answer>(start: () => Promise<Answer>): Promise<Answer> {
  if (!browserSupportsWebAuthn()) {
    throw new Error("This browser offers no passkeys here. Open the page in Safari, Chrome or Firefox, over https.");
  }
  try {
    return await start();
  } catch (cause) {
    const known = cause instanceof Error ? FAILURES[cause.name] : undefined;
    throw known ? new Error(known, { cause }) : cause;
  }
}

export async function answerChallenge(
  optionsJSON: PublicKeyCredentialRequestOptionsJSON,
  enrolledAt = "",
): Promise<AuthenticationResponseJSON> {
  if (optionsJSON.rpId !== location.hostname) {
    const onAddress = /^(\[.*\]|[\d.]+)$/.test(location.hostname);
    const why = onAddress ? "Browsers refuse passkeys on an IP address" : "A passkey works only where it was added";
    throw new Error(`This needs your passkey. ${why}: open ${enrolledAt}${location.pathname} and do it there.`);
  }
  return prompt(() => startAuthentication({ optionsJSON }));
}

export function createCredential(
  optionsJSON: PublicKeyCredentialCreationOptionsJSON,
): Promise<RegistrationResponseJSON> {
  return prompt(() => startRegistration({ optionsJSON }));
}
