import { Events } from "@/components/ledger/events";
import { Verify } from "@/components/ledger/verify";
import { ProofButton } from "@/components/proofs/proof-button";
import { Card, EmptyState, LinkButton, Mono, Page, Pager } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { readHead } from "@/lib/ledger/ledger";
import { readLedgerPage } from "@/lib/reports/ledger-page";
import { Link2 } from "lucide-react";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "Ledger" };

export default guardedPage("viewer", async ({ runtime, query: { cursor, subject } }) => {
  const before = Number.isSafeInteger(Number(cursor)) ? Number(cursor) : undefined;
  const [head, { events, nextCursor }] = await Promise.all([
    readHead(runtime.db.read),
    readLedgerPage(runtime.db.read, { before, subject }),
  ]);
  return (
    <Page
      title="Ledger"
      description="Every change, in order. Each event is chained to the one before with a key that the database does not hold."
      actions={<ProofButton path="/api/ledger/proof" of={`ledger-${head.seq}`} />}
    >
      <Verify events={head.seq} hash={head.hash} />
      <Card
        title="Events"
        description={
          subject && (
            <>
              Of <Mono>{subject}</Mono>
            </>
          )
        }
        actions={
          subject && (
            <LinkButton size="sm" href="/ledger">
              Show all
            </LinkButton>
          )
        }
        flush
      >
        {events.length > 0 ? <Events events={events} /> : <EmptyState icon={Link2} title="No events here" />}
        <Pager nextCursor={nextCursor} />
      </Card>
    </Page>
  );
});
