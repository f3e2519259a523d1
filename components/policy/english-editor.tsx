"use client";

import { Field, Form } from "@/components/form";
import { Card, formatCount, Notice } from "@/components/ui";
import { MAX_TEXT_LENGTH } from "@/lib/policy/english/sentences";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { openPreview } from "./preview/actions";

const EXAMPLES = [
  "Each agent can spend at most $20 a day.",
  "Never pay more than $25 to a new vendor.",
  "Ask me about anything from $40 up.",
];

function submitOnControlEnter(event: KeyboardEvent): void {
  if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) event.currentTarget.closest("form")?.requestSubmit();
}

interface EnglishEditorProps {
  /** Says what reads the text. */
  reader: ReactNode;
  initialText: string;
  /** The text that the preview was made from, if it was made from one. */
  previewed: string | undefined;
  /** The preview. It is withdrawn while the text differs, so that Apply never applies older words. */
  children: ReactNode;
}

export function EnglishEditor({ reader, initialText, previewed, children }: EnglishEditorProps): ReactNode {
  const [text, setText] = useState(initialText);
  const changed = previewed !== undefined && previewed.trim() !== text.trim();
  const examples = EXAMPLES.filter((example) => !text.includes(example)).map((example) => (
    <button
      key={example}
      type="button"
      onClick={() => setText(`${text} ${example}`.trim())}
      className="tap rounded-full border px-2.5 py-1.5 text-left text-xs text-muted hover:bg-sunken hover:text-ink"
    >
      + {example}
    </button>
  ));
  return (
    <>
      <Card title="Policy in plain English" description={reader}>
        <Form submit="Preview" path="/api/policy/compile" done={openPreview} aside={examples}>
          <Field
            name="text"
            label="Your rules"
            hint={`${formatCount(text.length)} of ${formatCount(MAX_TEXT_LENGTH)} characters`}
            placeholder="The ops agent can spend at most $70 per payment. Block payments to fastcash.example."
            rows={4}
            required
            value={text}
            onChange={(event) => setText(event.target.value)}
            onKeyDown={submitOnControlEnter}
          />
        </Form>
      </Card>
      {changed ? <Notice>The text has changed since its preview. Preview it again to apply it.</Notice> : children}
    </>
  );
}
