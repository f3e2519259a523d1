import type { Metadata } from "next";
import { PolicyForm } from "@/components/policy/form/policy-form";
import { PolicyFrame } from "@/components/policy/frame";
import { guardedPage } from "@/lib/http/pages/guard";
import { currentVersion } from "@/lib/policy/versions";

export const metadata: Metadata = { title: "Policy values" };

export default guardedPage("owner", async ({ runtime }) => {
  const { policy, version } = await currentVersion(runtime.db.read);
  return (
    <PolicyFrame path="/policy/edit">
      <PolicyForm policy={policy} version={version} />
    </PolicyFrame>
  );
});
