"use client";

import { Button, CodeBlock, CopyButton, Notice, openDialog, useDialog } from "@/components/ui";
import type { IssuedKeyReply } from "@/lib/http/routes/agents";
import type { ReactNode } from "react";
import { SetUp } from "./set-up";
import type { Connection } from "./snippets";

/** How an agent reaches this installation. */
export type Server = Omit<Connection, "key">;

const LAST_SIGHT = {
  title: "Close without the key?",
  description: "It cannot be shown again. If you have not copied it, you will need to rotate it.",
  action: "Close",
};

function IssuedKey({ connection }: { connection: Connection }): ReactNode {
  return (
    <>
      <Notice tone="warn" actions={<CopyButton text={connection.key} label="Copy key" />}>
        Copy it now. Tripwire keeps only a hash and cannot show it again.
      </Notice>
      <CodeBlock>{connection.key}</CodeBlock>
      <SetUp connection={connection} />
      <Button variant="primary" className="ml-auto flex!" onClick={useDialog()?.finish}>
        Done
      </Button>
    </>
  );
}

export function showKey(server: Server, { agentId, key }: IssuedKeyReply): void {
  const content = <IssuedKey connection={{ ...server, key }} />;
  openDialog({ title: `New key for ${agentId}`, content, confirmClose: LAST_SIGHT });
}
