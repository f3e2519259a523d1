import { EnrolForm } from "@/components/passkeys/add-passkey";
import { PasskeysSection } from "@/components/passkeys/passkeys-section";
import { Card, Page } from "@/components/ui";
import { guardedPage, requirePage } from "@/lib/http/pages/guard";
import { VIEWER } from "@/lib/identity/principal";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "Passkeys" };

export default guardedPage("viewer", async ({ caller, query: { invitation, next } }) => {
  // The viewer token stands for nobody who could hold one.
  if (caller.id === VIEWER.id) await requirePage("owner");
  return (
    <Page title="Passkeys" back={{ href: "/settings", label: "Settings" }}>
      {invitation && (
        <Card title="Add this device">
          <EnrolForm invitation={invitation} />
        </Card>
      )}
      <PasskeysSection next={next} />
    </Page>
  );
});
