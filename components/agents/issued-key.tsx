"use client";

import { createContext, type ReactNode, useContext, useState } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { IssuedKeyReply } from "@/lib/http/routes/agents";
import { SetUp } from "./set-up";
import type { Connection } from "./snippets";

const ShowKey = createContext<(issued: IssuedKeyReply) => void>(() => undefined);

export function useShowKey(): (issued: IssuedKeyReply) => void {
  return useContext(ShowKey);
}

/** Holds a new key above the table: rotating removes the row whose button asked for it, and the key shows only once. */
export function IssuedKeyDialog({
  server,
  children,
}: {
  server: Omit<Connection, "key">;
  children: ReactNode;
}): ReactNode {
  const [issued, setIssued] = useState<IssuedKeyReply>();
  const close = (): void => setIssued(undefined);
  return (
    <ShowKey value={setIssued}>
      {children}
      <Dialog open={issued !== undefined} onClose={close} title={`New key for ${issued?.agentId}`}>
        {issued && (
          <>
            <Notice tone="warn" actions={<CopyButton text={issued.key} label="Copy key" />}>
              Copy it now. Tripwire keeps only a hash and cannot show it again.
            </Notice>
            <CodeBlock>{issued.key}</CodeBlock>
            <SetUp connection={{ ...server, key: issued.key }} />
            <DialogActions>
              <Button variant="primary" onClick={close}>
                Done
              </Button>
            </DialogActions>
          </>
        )}
      </Dialog>
    </ShowKey>
  );
}
