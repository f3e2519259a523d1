import { EnrolForm } from "@/components/passkeys/add-passkey";
import { PasskeysSection } from "@/components/passkeys/passkeys-section";
import { Card, Page, type PageProps, readQuery } from "@/components/ui";
import { requirePage } from "@/lib/http/pages/guard";
import { VIEWER } from "@/lib/identity/principal";
import type { Metadata } from "next";
import type { ReactNode } from "react";

export const metadata: Metadata = { title: "Passkeys" };

export default async function PasskeysPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { invitation, next } = await readQuery(searchParams);
  const { caller } = await requirePage("viewer");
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
}
