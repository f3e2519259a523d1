import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AcceptInvitation } from "@/components/passkeys/add-passkey";
import { PasskeysSection } from "@/components/passkeys/passkeys-section";
import { Card } from "@/components/ui/card";
import { Page } from "@/components/ui/page";
import { requirePage } from "@/lib/http/pages/guard";

export const metadata: Metadata = { title: "Passkeys" };

interface PasskeysPageProps {
  searchParams: Promise<{ invitation?: string | string[] }>;
}

export default async function PasskeysPage({ searchParams }: PasskeysPageProps): Promise<ReactNode> {
  await requirePage("owner", "/passkeys");
  const { invitation } = await searchParams;
  return (
    <Page title="Passkeys" back={{ href: "/settings", label: "Settings" }}>
      {typeof invitation === "string" && (
        <Card title="Add this device">
          <AcceptInvitation invitation={invitation} />
        </Card>
      )}
      <PasskeysSection />
    </Page>
  );
}
