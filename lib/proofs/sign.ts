import { SignJWT } from "jose";
import { SECOND } from "@/lib/core/time";
import { ALGORITHM, currentKey, type KeyHolder } from "./keys";

type ProofKind = "receipt" | "statement" | "certificate" | "ledger_head";

export interface Prover extends KeyHolder {
  live: boolean;
  config: { publicUrl: string };
}

export interface Proof {
  jws: string;
}

/** `kind` keeps one sort of proof from passing for another, and `mode` a demo's from passing for real money. */
export async function signProof(prover: Prover, kind: ProofKind, claims: object): Promise<Proof> {
  const { privateKey, jwk } = await currentKey(prover);
  const jws = await new SignJWT({ ...claims, kind, mode: prover.live ? "live" : "mock" })
    .setProtectedHeader({ alg: ALGORITHM, kid: jwk.kid, typ: "JWT" })
    .setIssuer(prover.config.publicUrl)
    .setIssuedAt(Math.floor(prover.clock.now() / SECOND))
    .sign(privateKey);
  return { jws };
}
