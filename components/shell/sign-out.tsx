"use client";

import { ActionButton } from "@/components/actions";
import { LogOut } from "lucide-react";
import type { ReactNode } from "react";

export function SignOut(): ReactNode {
  return (
    <ActionButton
      label={<LogOut aria-hidden />}
      name="Sign out"
      variant="ghost"
      size="sm"
      path="/api/logout"
      done={() => ({ load: "/login" })}
    />
  );
}
