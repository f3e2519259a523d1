"use client";

import { Field } from "@/components/form";
import { CodeBlock, CopyButton } from "@/components/ui";
import { type ReactNode, useState } from "react";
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
        <Field
          name="client"
          label="Set up for"
          className="w-48"
          options={snippets.map((snippet) => snippet.client)}
          onChange={(event) => setClient(event.target.value)}
        />
        <CopyButton text={chosen.text} label="Copy set-up" />
      </div>
      <CodeBlock>{chosen.text}</CodeBlock>
      <p className="text-xs text-muted">{chosen.where}</p>
    </div>
  );
}
