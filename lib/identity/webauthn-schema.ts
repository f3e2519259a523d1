import { z } from "zod";

const encoded = z.base64url().max(20_000);

const credential = {
  id: encoded.min(1).max(1400),
  rawId: encoded,
  type: z.literal("public-key"),
  clientExtensionResults: z.object({}).default({}),
};

export const transportsSchema = z.array(z.enum(["ble", "cable", "hybrid", "internal", "nfc", "smart-card", "usb"]));

/** Not strict: browsers add fields as the standard grows. */
export const assertionSchema = z.object({
  ...credential,
  response: z.object({ clientDataJSON: encoded, authenticatorData: encoded, signature: encoded }),
});

export const attestationSchema = z.object({
  ...credential,
  response: z.object({
    clientDataJSON: encoded,
    attestationObject: encoded,
    // Only a hint of how to reach the device, so one that we do not know is no reason to refuse it.
    transports: transportsSchema.catch([]),
  }),
});

export type Assertion = z.output<typeof assertionSchema>;
export type Attestation = z.output<typeof attestationSchema>;
