import { ActionButton } from "@/components/actions";
import { Badge, EmptyState, hrefWith, Mono, Notice, Time } from "@/components/ui";
import { ADVICE } from "@/lib/lessons/advice";
import type { ListedLesson } from "@/lib/lessons/book/listing";
import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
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
      <LessonEditor label="Edit" size="sm" start={lesson} editing={lesson.id} />
      <ActionButton
        label="Delete"
        size="sm"
        method="DELETE"
        path={hrefWith(`/api/lessons/${encodeURIComponent(lesson.id)}`, { revision: lesson.revision })}
        confirm={confirm}
        done="Lesson deleted."
      />
    </div>
  );
}

function LessonItem({ lesson, canAct }: { lesson: ListedLesson; canAct: boolean }): ReactNode {
  const { id, severity, origin, field, pattern, unless, source, fired, lastFiredAt, stalledAt, advice } = lesson;
  return (
    <li className="space-y-1.5 gutter py-3.5 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-2">
        <SeverityBadge severity={severity} />
        <h3 className="min-w-0 font-medium">{id}</h3>
        {origin === "file" && <Badge label="From the file" title="Change it in the lessons file." />}
        {canAct && origin === "dashboard" && <Actions lesson={lesson} />}
      </div>
      <p dir="auto">{lesson.lesson}</p>
      <p className="note">
        When {field ? <Mono>{field}</Mono> : "any text"} matches <Mono>{pattern}</Mono>
        {unless && (
          <>
            {" "}
            but not <Mono>{unless}</Mono>
          </>
        )}
      </p>
      <p className="note">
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
