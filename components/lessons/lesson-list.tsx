import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { Mono } from "@/components/ui/code";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { ADVICE } from "@/lib/lessons/advice";
import type { ListedLesson } from "@/lib/lessons/book/listing";
import { LessonEditor } from "./lesson-editor";
import { SeverityBadge } from "./severity";

function Actions({ lesson }: { lesson: ListedLesson }): ReactNode {
  const confirm = {
    title: `Delete ${lesson.id}?`,
    description: "Payments will no longer be tested against it.",
    action: "Delete it",
  };
  return (
    <div className="ml-auto flex gap-2">
      <LessonEditor size="sm" start={lesson} editing={lesson.id}>
        Edit
      </LessonEditor>
      <ActionButton
        size="sm"
        method="DELETE"
        path={`/api/lessons/${encodeURIComponent(lesson.id)}`}
        confirm={confirm}
        done="Lesson deleted."
      >
        Delete
      </ActionButton>
    </div>
  );
}

function LessonItem({ lesson, canAct }: { lesson: ListedLesson; canAct: boolean }): ReactNode {
  const { id, severity, origin, field, pattern, unless, source, fired, lastFiredAt, stalledAt, advice } = lesson;
  return (
    <li className="space-y-1.5 px-4 py-3.5 wrap-anywhere sm:px-5">
      <div className="flex flex-wrap items-center gap-2">
        <SeverityBadge severity={severity} />
        <h3 className="min-w-0 font-medium">{id}</h3>
        {origin === "file" && <Badge title="Change it in the lessons file.">From the file</Badge>}
        {canAct && origin === "dashboard" && <Actions lesson={lesson} />}
      </div>
      <p dir="auto">{lesson.lesson}</p>
      <p className="text-[0.8125rem] text-muted">
        When {field ? <Mono>{field}</Mono> : "any text"} matches <Mono>{pattern}</Mono>
        {unless && (
          <>
            {" "}
            but not <Mono>{unless}</Mono>
          </>
        )}
      </p>
      <p className="text-[0.8125rem] text-muted">
        {lastFiredAt === null ? (
          "Never fired"
        ) : (
          <>
            Fired {fired === 1 ? "once" : `${fired} times`}, last <Time at={lastFiredAt} format="relative" />
          </>
        )}
        {source && (
          <>
            {" "}
            · Source: <bdi>{source}</bdi>
          </>
        )}
      </p>
      {advice && <Notice>{ADVICE[advice]}</Notice>}
      {stalledAt !== null && (
        <Notice tone="warn">
          Its pattern ran out of time (<Time at={stalledAt} />
          ). Each time, {severity === "remind" ? "it is skipped" : "every payment comes to you"} for ten minutes. Remove
          nested repeats such as <Mono>(a+)+</Mono>.
        </Notice>
      )}
    </li>
  );
}

export function LessonList({ lessons, canAct }: { lessons: ListedLesson[]; canAct: boolean }): ReactNode {
  if (lessons.length === 0) {
    return (
      <EmptyState icon={BookOpen} title="No lessons yet">
        When you decline or report a payment, its receipt offers to turn it into one.
      </EmptyState>
    );
  }
  return (
    <ul className="divide-y">
      {lessons.map((lesson) => (
        <LessonItem key={`${lesson.origin} ${lesson.id}`} lesson={lesson} canAct={canAct} />
      ))}
    </ul>
  );
}
