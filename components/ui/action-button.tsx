"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { Button, type ButtonLook } from "./button";
import { Dialog, DialogActions } from "./dialog";
import { Notice } from "./notice";
import { toast } from "./toast";
import { useAction } from "./use-action";

interface ActionButtonProps extends ButtonLook {
  method?: "POST" | "DELETE";
  path: string;
  body?: Record<string, unknown>;
  /** Asks first. `action` labels the button that goes ahead. */
  confirm?: { title: string; description: ReactNode; action: string };
  /** Shown briefly after success. */
  done?: string;
  disabled?: boolean;
  children: ReactNode;
}

/** One API call behind a button. Its props are plain data, so a server component can render it. */
export function ActionButton({
  method = "POST",
  path,
  body,
  confirm,
  done,
  children,
  ...look
}: ActionButtonProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const { run, pending, error } = useAction(confirm ? undefined : (message) => toast(message, "bad"));
  async function act(): Promise<void> {
    if (!(await run(() => callApi(method, path, body)))) return;
    setAsking(false);
    if (done) toast(done);
  }
  return (
    <>
      <Button {...look} pending={pending} onClick={confirm ? () => setAsking(true) : act}>
        {children}
      </Button>
      {confirm && (
        <Dialog open={asking} onClose={() => setAsking(false)} title={confirm.title}>
          <div className="text-muted">{confirm.description}</div>
          {error && <Notice tone="bad">{error}</Notice>}
          <DialogActions>
            <Button onClick={() => setAsking(false)}>Go back</Button>
            <Button variant="primary" pending={pending} onClick={act}>
              {confirm.action}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
