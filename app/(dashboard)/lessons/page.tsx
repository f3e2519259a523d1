import { LessonEditor } from "@/components/lessons/lesson-editor";
import { LessonList } from "@/components/lessons/lesson-list";
import { TryPayment } from "@/components/lessons/try-payment";
import { Card, CodeBlock, Notice, Page, Pager } from "@/components/ui";
import { serverLessonsFile } from "@/lib/config/lessons";
import { guardedPage } from "@/lib/http/pages/guard";
import { listLessons } from "@/lib/lessons/book/listing";
import { forListing } from "@/lib/lessons/lesson";
import { Plus } from "lucide-react";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "Lessons" };

export default guardedPage("viewer", async ({ runtime, isOwner, query: { cursor } }) => {
  const file = serverLessonsFile(runtime.config.environment);
  const { lessons, nextCursor, problems } = await listLessons(runtime, file, Math.max(0, Number(cursor) || 0));
  return (
    <Page
      title="Lessons"
      description="A lesson fires when an agent is about to repeat a mistake. If several match, the strictest wins."
      actions={isOwner && <LessonEditor label="New lesson" icon={<Plus aria-hidden />} variant="primary" />}
    >
      {problems.length > 0 && (
        <Notice tone="warn" title="The lessons file needs fixing">
          <ul className="wrap-anywhere">
            {problems.slice(0, 20).map((problem, place) => (
              <li key={place}>{problem}</li>
            ))}
          </ul>
        </Notice>
      )}
      <div className="grid items-start gap-5 lg:grid-cols-[3fr_2fr]">
        <Card flush title="On payments" description="Every payment is tested against these, whichever way it arrives.">
          <LessonList lessons={lessons.map(forListing)} canAct={isOwner} />
          <Pager nextCursor={nextCursor} />
        </Card>
        <div className="grid min-w-0 gap-5">
          {isOwner && (
            <Card title="Try a payment" description="Fill in any of these. Nothing is paid or counted.">
              <TryPayment />
            </Card>
          )}
          <Card
            title="On an agent's own tools"
            description="The Claude Code hook stops an agent that reaches for the wallet itself. Run these on the agent's machine."
          >
            <CodeBlock>{"tripwire hook install --halt --scan\ntripwire lessons"}</CodeBlock>
          </Card>
        </div>
      </div>
    </Page>
  );
});
