"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { callApi } from "@/components/api";
import { Button, LinkButton } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { useAction } from "@/components/ui/use-action";

interface PreviewActionsProps {
  id: string;
  usable: boolean;
  canShadow: boolean;
  children: ReactNode;
}

export function PreviewActions({ id, usable, canShadow, children }: PreviewActionsProps): ReactNode {
  const router = useRouter();
  const { run, pending, error } = useAction();
  const finish = (path: string, done: string) => (): Promise<boolean> =>
    run(async () => {
      await callApi("POST", path, { id });
      toast(done);
      router.replace("/policy");
    });
  return (
    <div className="space-y-3 border-t pt-4">
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="flex flex-wrap items-center gap-2">
        {usable && (
          <Button
            variant="primary"
            pending={pending}
            onClick={finish("/api/policy/apply", "Applied. It holds from the next payment.")}
          >
            Apply
          </Button>
        )}
        {usable && canShadow && (
          <Button
            disabled={pending}
            onClick={finish("/api/policy/shadow", "The draft now runs beside the live policy.")}
          >
            Run as a shadow
          </Button>
        )}
        <LinkButton variant="ghost" href="/policy">
          Discard
        </LinkButton>
        <p className="grow basis-56 text-[0.8125rem] text-muted sm:text-right">{children}</p>
      </div>
    </div>
  );
}
