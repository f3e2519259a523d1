"use client";

import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { toast } from "@/components/ui/toast";
import { messageOf } from "@/lib/core/errors";

function signOut(): void {
  // A full load, so that nothing of the dashboard stays in the router's cache.
  callApi("POST", "/api/logout").then(
    () => location.replace("/login"),
    (cause) => toast(messageOf(cause), "bad"),
  );
}

export function SignOut(): ReactNode {
  return (
    <Button variant="ghost" size="sm" title="Sign out" aria-label="Sign out" onClick={signOut}>
      <LogOut aria-hidden />
    </Button>
  );
}
