import type { Metadata } from "next";
import { NeedsYou } from "@/components/needs-you/queue";
import { AwaitingConfirmation, TooFewPeople } from "@/components/people/quorum-notices";
import { Page } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";

export const metadata: Metadata = { title: "Inbox" };

export default guardedPage("viewer", () => (
  <Page title="Inbox" description="Every payment, invoice, message, change and warning that waits for a person.">
    <AwaitingConfirmation />
    <TooFewPeople />
    <NeedsYou />
  </Page>
));
