import type { Metadata } from "next";
import { NeedsYou } from "@/components/needs-you/queue";
import { AwaitingConfirmation, TooFewPeople } from "@/components/people/quorum-notices";
import { Page } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { readInbox } from "@/lib/http/pages/inbox";

export const metadata: Metadata = { title: "Inbox" };

export default guardedPage("viewer", async ({ runtime, caller }) => {
  return (
    <Page title="Inbox" description="Every payment, invoice, message, change and warning that waits for a person.">
      <AwaitingConfirmation />
      <TooFewPeople />
      <NeedsYou inbox={await readInbox(runtime, caller)} caller={caller} />
    </Page>
  );
});
