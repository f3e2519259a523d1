"use client";

import { type Confirmation, type Tone, askFirst, toast, useDialog } from "@/components/ui";
import { messageOf } from "@/lib/core/errors";
import type { Waiting } from "@/lib/http/changes/submit";
import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { type Call, callApi } from "./api";

/** What follows from a reply. */
export interface Outcome {
  message?: string;
  tone?: Tone;
  /** The page to show next. Without one, this page is drawn again. */
  goTo?: string;
  /** The same, by a full load, which leaves nothing of the last person in the router's cache. */
  load?: string;
}

export type Action<Reply> = (Call | { send(): Promise<Reply> }) & {
  /** Asked first, for what cannot be undone. */
  confirm?: Confirmation;
  done?: Done<Reply>;
};

/**
 * Says what happened, from the state in the reply. A string is only for a reply that holds none. A server component
 * can pass a function that a "use client" file exports.
 */
export type Done<Reply> = string | ((reply: Reply) => Outcome | undefined) | ((reply: Reply) => void);

interface Runner {
  /** A failure is shown as a toast, unless `onError` takes it. */
  run<Reply>(action: Action<Reply>, onError?: (error: unknown) => void): void;
  /** True until the page shows the result, so that a button cannot be pressed twice. */
  pending: boolean;
}

/** A change that needs a quorum has not been made, whatever its button would have said. */
function ifWaiting(reply: unknown): Outcome | undefined {
  const { proposal, message } = Object(reply) as Partial<Waiting>;
  return proposal && { message, tone: "warn", goTo: "/people" };
}

export function toastError(error: unknown): void {
  toast(messageOf(error), "bad");
}

/** The one way to act: confirm, call, close the dialog it came from, say what happened, and show the new state. */
export function useAction(): Runner {
  const router = useRouter();
  const dialog = useDialog();
  const [working, setWorking] = useState(false);
  const [redrawing, startRedraw] = useTransition();

  async function perform<Reply>({ done, ...work }: Action<Reply>): Promise<void> {
    toast();
    const reply = await ("send" in work ? work.send() : callApi<Reply>(work));
    dialog?.finish();
    const { message, tone, goTo, load }: Outcome =
      ifWaiting(reply) ?? (typeof done === "string" ? { message: done } : done?.(reply)) ?? {};
    toast(message, tone);
    if (load) location.replace(load);
    else startRedraw(() => (goTo ? router.push(goTo) : router.refresh()));
  }

  function run<Reply>(action: Action<Reply>, onError = toastError): void {
    askFirst(action.confirm, () => {
      setWorking(true);
      perform(action)
        .catch(onError)
        .finally(() => setWorking(false));
    });
  }
  return { run, pending: working || redrawing };
}
