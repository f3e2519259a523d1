import { createHmac } from "node:crypto";
import { perObject } from "@/lib/core/memoize";
import type { Store } from "@/lib/ledger/store";
import { deriveKey } from "@/lib/system/keys";

export interface AccessSettings {
  /** Without one this is the open demo, in which everyone is the owner. */
  ownerToken?: string;
  viewerToken?: string;
  agentKeys: readonly { agentId: string; key: string }[];
  publicDemo?: { allowedHosts: readonly string[] };
  /** How many proxies stand in front. */
  trustProxy: number;
  cookieSecure: boolean | "auto";
  publicUrl: string;
  port: number;
}

/** What deciding who gets in stands on. */
export interface Gate extends Store {
  secret: string;
  config: AccessSettings;
}

const digestKey = perObject((gate: Gate) => deriveKey(gate.secret, "credentials"));

/** Credentials are stored and compared only in this form, so neither a row nor a timing says anything of one. */
export function digestOf(gate: Gate, credential: string): string {
  return createHmac("sha256", digestKey(gate)).update(credential).digest("hex");
}
