import type { ReactNode } from "react";
import { ActionButton } from "@/components/actions";
import { Card, Detail, Details, plural } from "@/components/ui";
import { requirePage } from "@/lib/http/pages/guard";
import { publicKeys } from "@/lib/proofs/keys";

const CONFIRM = {
  title: "Sign with a new key?",
  description: "Old proofs stay valid. Whoever checks a new one must fetch the public keys again.",
  action: "Rotate",
};

export async function SigningKeys(): Promise<ReactNode> {
  const { runtime, caller } = await requirePage("viewer");
  const { keys } = await publicKeys(runtime);
  const rotate = (
    <ActionButton
      label="Rotate"
      size="sm"
      path="/api/proof-keys"
      confirm={CONFIRM}
      done="New proofs use the new key."
    />
  );
  return (
    <Card
      title="Proofs"
      description="Anyone can check a signed receipt, statement or certificate with the public keys."
      actions={caller.role === "owner" && rotate}
    >
      <Details>
        <Detail label="Key in use" code={keys[0]?.kid} />
        <Detail label="Public keys">
          <a className="link" download="jwks.json" href="/.well-known/jwks.json">
            Download {plural(keys.length, "key")}
          </a>
        </Detail>
      </Details>
    </Card>
  );
}
