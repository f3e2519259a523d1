import { MandatesSection } from "@/components/mandates/mandates-section";
import { Page } from "@/components/ui";
import { requirePage } from "@/lib/http/pages/guard";
import type { Metadata } from "next";
import type { ReactNode } from "react";

export const metadata: Metadata = { title: "Mandates" };

interface MandatesPageProps {
  searchParams: Promise<{ cursor?: string | string[] }>;
}

export default async function MandatesPage({ searchParams }: MandatesPageProps): Promise<ReactNode> {
  await requirePage("viewer", "/agents/mandates");
  const [cursor] = [(await searchParams).cursor].flat();
  return (
    <Page title="Mandates" back={{ href: "/agents", label: "Agents" }}>
      <MandatesSection all cursor={cursor} />
    </Page>
  );
}
