import { MandatesSection } from "@/components/mandates/mandates-section";
import { Page } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "Mandates" };

export default guardedPage("viewer", ({ query: { cursor } }) => (
  <Page title="Mandates" back={{ href: "/agents", label: "Agents" }}>
    <MandatesSection all cursor={cursor} />
  </Page>
));
