"use client";

import { type ReactNode, useState } from "react";
import { CodeBlock } from "@/components/ui/code";
import { CopyButton } from "@/components/ui/copy-button";
import { Field, Select } from "@/components/ui/field";
import { type Connection, snippetsFor } from "./snippets";

/** What to paste into an agent so that it pays through Tripwire. */
export function SetUp({ connection }: { connection: Connection }): ReactNode {
  const snippets = snippetsFor(connection);
  const [client, setClient] = useState<string>();
  const chosen = snippets.find((snippet) => snippet.client === client) ?? snippets[0];
  if (!chosen) return null;
  return (
    <div className="space-y-2">
      <div className="flex items-end justify-between gap-3">
        <Field label="Set up for" className="w-48">
          <Select value={chosen.client} onChange={(event) => setClient(event.target.value)}>
            {snippets.map((snippet) => (
              <option key={snippet.client}>{snippet.client}</option>
            ))}
          </Select>
        </Field>
        <CopyButton text={chosen.text} label="Copy set-up" />
      </div>
      <CodeBlock>{chosen.text}</CodeBlock>
      <p className="text-xs text-muted">{chosen.where}</p>
    </div>
  );
}
