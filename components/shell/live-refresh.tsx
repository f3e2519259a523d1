"use client";

import { Notice } from "@/components/ui";
import { SECOND } from "@/lib/core/time";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState, useTransition } from "react";
import { patientFetch } from "./patient-fetch";

const RETRY_MS = 2 * SECOND;

interface Watcher {
  changed(): void;
  connected(isConnected: boolean): void;
}

async function isSignedOut(): Promise<boolean> {
  const reply = await fetch("/api/receipts?limit=1").catch(() => undefined);
  return reply?.status === 401;
}

/** Listens only while the tab is visible: a browser allows six connections to a host, and each stream holds one. */
function watchChanges(watcher: Watcher): () => void {
  let stream: EventSource | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;

  function close(): void {
    stream?.close();
    clearTimeout(retry);
  }
  function open(): void {
    close();
    if (document.hidden) return;
    stream = new EventSource("/api/events?view=changes");
    stream.onmessage = watcher.changed;
    stream.onopen = () => {
      failures = 0;
      watcher.connected(true);
      // Something may have happened between drawing the page and now.
      watcher.changed();
    };
    stream.onerror = async () => {
      const refused = stream?.readyState === EventSource.CLOSED;
      close();
      // Hosts end long requests as a matter of course, so one break is not yet an outage.
      if (++failures > 1) watcher.connected(false);
      retry = setTimeout(open, failures > 1 ? RETRY_MS : RETRY_MS / 4);
      if (refused && (await isSignedOut())) watcher.changed();
    };
  }

  open();
  document.addEventListener("visibilitychange", open);
  return () => {
    close();
    document.removeEventListener("visibilitychange", open);
  };
}

/** Redraws the page from the server whenever the ledger grows, and says so when it cannot. */
export function LiveRefresh(): ReactNode {
  const router = useRouter();
  const [connected, setConnected] = useState(true);
  const [changes, setChanges] = useState(0);
  const [refreshing, startRefresh] = useTransition();
  const drawn = useRef(0);

  useEffect(() => {
    const plain = window.fetch;
    window.fetch = patientFetch(plain.bind(window), RETRY_MS);
    return () => void (window.fetch = plain);
  }, []);
  useEffect(() => watchChanges({ changed: () => setChanges((count) => count + 1), connected: setConnected }), []);
  useEffect(() => {
    // One refresh at a time, so a slow server is not buried under more of them.
    if (refreshing || drawn.current === changes) return;
    drawn.current = changes;
    startRefresh(() => router.refresh());
  }, [changes, refreshing, router]);

  if (connected) return null;
  return (
    <Notice tone="warn" title="Not connected">
      This page may be out of date. It catches up as soon as Tripwire answers again.
    </Notice>
  );
}
