import { LinkButton, Mono, Notice } from "@/components/ui";
import { requirePage } from "@/lib/http/pages/guard";
import { findLesson } from "@/lib/lessons/book/saved";
import { escapeRegex } from "@/lib/core/text";
import { type Lesson } from "@/lib/lessons/lesson";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { ReactNode } from "react";
import { LessonEditor } from "./lesson-editor";

/** Built from the canonical payee alone: the agent's and the vendor's words must not become the owner's lesson. */
function draftFrom({ id, intent: { payee }, code, createdAt }: Receipt): Omit<Lesson, "tool"> {
  const verb = code === "declined" ? "declined" : "reported";
  return {
    id: `stop-${payee}`.slice(0, 80),
    field: "payee",
    pattern: `(^|\\.)${escapeRegex(payee)}$`,
    severity: "block",
    lesson: `The owner ${verb} a payment to ${payee}. Do not buy from it; find another vendor or ask the user.`,
    source: `payment ${id} of ${createdAt.slice(0, 10)}, ${verb}`,
  };
}

/** Offers the owner a lesson from a declined or reported payment. For any other payment or reader it is empty. */
export async function LessonOffer({ receipt }: { receipt: Receipt }): Promise<ReactNode> {
  if (receipt.code !== "declined" && receipt.feedback !== "problem") return null;
  const { runtime, isOwner } = await requirePage("viewer");
  if (!isOwner) return null;
  const draft = draftFrom(receipt);
  const saved = await findLesson(runtime.db.read, draft.id);
  if (saved) {
    return (
      <Notice actions={<LinkButton href="/lessons">See lessons</LinkButton>}>
        The lesson <Mono>{saved.id}</Mono> came from a payment to this payee.
      </Notice>
    );
  }
  return (
    <Notice
      tone="accent"
      title="Stop the next one too?"
      actions={<LessonEditor label="Make it a lesson" start={draft} />}
    >
      A lesson stops payments like this before they reach you, and tells the agent why.
    </Notice>
  );
}
