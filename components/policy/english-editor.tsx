"use client";

import { type FormEvent, type KeyboardEvent, type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { MAX_TEXT_LENGTH } from "@/lib/policy/english/sentences";
import { usePreview } from "./use-preview";

const EXAMPLES = [
  "Each agent can spend at most $20 a day.",
  "Never pay more than $25 to a new vendor.",
  "Ask me about anything from $40 up.",
];

function submitOnControlEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) event.currentTarget.form?.requestSubmit();
}

export function EnglishEditor({ initialText }: { initialText: string }): ReactNode {
  const [text, setText] = useState(initialText);
  const { open, pending, error } = usePreview();
  function submit(event: FormEvent): void {
    event.preventDefault();
    void open("compile", { text });
  }
  return (
    <form onSubmit={submit} className="space-y-3">
      <Field
        label="Your rules"
        error={error}
        hint={`${formatCount(text.length)} of ${formatCount(MAX_TEXT_LENGTH)} characters`}
      >
        <Textarea
          required
          value={text}
          placeholder="The ops agent can spend at most $70 per payment. Block payments to fastcash.example."
          onChange={(event) => setText(event.target.value)}
          onKeyDown={submitOnControlEnter}
        />
      </Field>
      <div className="flex flex-wrap items-center gap-2">
        <Button type="submit" variant="primary" pending={pending}>
          Preview
        </Button>
        {EXAMPLES.filter((example) => !text.includes(example)).map((example) => (
          <button
            key={example}
            type="button"
            onClick={() => setText(`${text} ${example}`.trim())}
            className="min-h-7 rounded-full border px-2.5 text-left text-xs text-muted hover:bg-sunken hover:text-ink"
          >
            + {example}
          </button>
        ))}
      </div>
    </form>
  );
}
