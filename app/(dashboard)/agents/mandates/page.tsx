import { MandatesSection } from "@/components/mandates/mandates-section";
import { Page, readQuery, type PageProps } from "@/components/ui";
import { requirePage } from "@/lib/http/pages/guard";
import type { Metadata } from "next";
import type { ReactNode } from "react";

export const metadata: Metadata = { title: "Mandates" };

export default async function MandatesPage({ searchParams }: PageProps): Promise<ReactNode> {
  await requirePage("viewer");
  const { cursor } = await readQuery(searchParams);
  return (
    <Page title="Mandates" back={{ href: "/agents", label: "Agents" }}>
      <MandatesSection all cursor={cursor} />
    </Page>
  );
}
