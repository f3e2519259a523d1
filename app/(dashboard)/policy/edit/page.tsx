import type { Metadata } from "next";
import { PolicyForm } from "@/components/policy/form/policy-form";
import { guardedPage } from "@/lib/http/pages/guard";
import { currentVersion } from "@/lib/policy/versions";

export const metadata: Metadata = { title: "Policy values" };

export default guardedPage("owner", async ({ runtime }) => {
  const { policy, version } = await currentVersion(runtime.db.read);
  return <PolicyForm policy={policy} version={version} />;
});
