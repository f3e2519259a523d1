import { EverydayResult, ReplayResult } from "@/components/policy/replay-result";
import { Notice } from "@/components/ui";
import type { Database } from "@/lib/db/database";
import { everydayInForce, replayInForce } from "@/lib/demo/replay/in-force";
import { guardedPage } from "@/lib/http/pages/guard";
import type { Metadata } from "next";
import { type ReactNode, Suspense } from "react";

export const metadata: Metadata = { title: "Six-week replay" };

async function Everyday({ db }: { db: Database }): Promise<ReactNode> {
  return <EverydayResult run={await everydayInForce(db)} />;
}

async function Replayed({ db }: { db: Database }): Promise<ReactNode> {
  const { policyVersion, ...report } = await replayInForce(db);
  return (
    <>
      <ReplayResult report={report} policyVersion={policyVersion} />
      <Suspense fallback={<Notice>Running an ordinary week of small purchases.</Notice>}>
        <Everyday db={db} />
      </Suspense>
    </>
  );
}

export default guardedPage("viewer", ({ runtime }) => (
  <Suspense
    fallback={<Notice>Running six weeks of payments through the ladder, twice. This takes a few seconds.</Notice>}
  >
    <Replayed db={runtime.db} />
  </Suspense>
));
