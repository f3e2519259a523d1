import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PolicyForm } from "@/components/policy/form/policy-form";
import { PolicyFrame } from "@/components/policy/frame";
import { requirePage } from "@/lib/http/pages/guard";
import { currentVersion } from "@/lib/policy/versions";

export const metadata: Metadata = { title: "Policy values" };

export default async function EditPolicyPage(): Promise<ReactNode> {
  const { runtime } = await requirePage("owner");
  const { policy, version } = await currentVersion(runtime.db.read);
  return (
    <PolicyFrame path="/policy/edit">
      <PolicyForm policy={policy} version={version} />
    </PolicyFrame>
  );
}
