import { FileCheck } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui";

/** Saves what a proof's route answers, which `tripwire verify` reads as it is. */
export function ProofButton({ path, of }: { path: string; of: string }): ReactNode {
  return (
    <LinkButton download={`${of}.proof.json`} href={path}>
      <FileCheck aria-hidden /> Signed proof
    </LinkButton>
  );
}
