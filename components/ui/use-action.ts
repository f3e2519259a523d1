"use client";

import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { messageOf } from "@/lib/core/errors";

interface Action {
  /** Runs the work, then reloads the page's data. Resolves to whether the work succeeded. */
  run(work: () => Promise<unknown>): Promise<boolean>;
  /** True until the page shows the result, so that a button cannot be pressed twice. */
  pending: boolean;
  error: string | undefined;
}

export function useAction(onError?: (message: string) => void): Action {
  const router = useRouter();
  const [working, setWorking] = useState(false);
  const [refreshing, startRefresh] = useTransition();
  const [error, setError] = useState<string>();
  async function run(work: () => Promise<unknown>): Promise<boolean> {
    setWorking(true);
    setError(undefined);
    try {
      await work();
      startRefresh(() => router.refresh());
      return true;
    } catch (cause) {
      setError(messageOf(cause));
      onError?.(messageOf(cause));
      return false;
    } finally {
      setWorking(false);
    }
  }
  return { run, pending: working || refreshing, error };
}
