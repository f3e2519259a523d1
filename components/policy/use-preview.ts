"use client";

import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { callApi } from "@/components/api";
import { messageOf } from "@/lib/core/errors";

interface Previewer {
  /** Has the server make a preview, then opens it. */
  open(path: "compile" | "preview", body: object): Promise<void>;
  pending: boolean;
  error: string | undefined;
}

export function usePreview(onError?: (message: string) => void): Previewer {
  const router = useRouter();
  const [asking, setAsking] = useState(false);
  const [opening, startOpening] = useTransition();
  const [error, setError] = useState<string>();
  async function open(path: string, body: object): Promise<void> {
    setAsking(true);
    setError(undefined);
    try {
      const { id } = await callApi<{ id: string }>("POST", `/api/policy/${path}`, body);
      startOpening(() => router.push(`/policy?preview=${id}#preview`));
    } catch (cause) {
      setError(messageOf(cause));
      onError?.(messageOf(cause));
    } finally {
      setAsking(false);
    }
  }
  return { open, pending: asking || opening, error };
}
