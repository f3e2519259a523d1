import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ChangeList } from "@/components/policy/change-list";
import { PolicyFrame } from "@/components/policy/frame";
import { PreviewButton } from "@/components/policy/preview-button";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Pager } from "@/components/ui/pager";
import { Time } from "@/components/ui/time";
import { requirePage } from "@/lib/http/pages/guard";
import { listVersions, type VersionEntry } from "@/lib/policy/history";
import { currentVersion } from "@/lib/policy/versions";

export const metadata: Metadata = { title: "Policy versions" };

const PATH = "/policy/versions";
const HOW: Record<VersionEntry["source"], string> = {
  default: "Set by",
  file: "Loaded by",
  applied: "Applied by",
  rollback: "Rolled back by",
};

interface VersionsPageProps {
  searchParams: Promise<{ cursor?: string | string[] }>;
}

export default async function VersionsPage({ searchParams }: VersionsPageProps): Promise<ReactNode> {
  const { runtime, caller } = await requirePage("viewer", PATH);
  const cursor = Number.parseInt(String((await searchParams).cursor), 10) || undefined;
  const [{ versions, nextCursor }, inForce] = await Promise.all([
    listVersions(runtime.db.read, cursor),
    currentVersion(runtime.db.read),
  ]);
  const owner = caller.role === "owner";
  return (
    <PolicyFrame path={PATH} owner={owner}>
      <Card
        flush
        title="Versions"
        description="Each receipt names the version that judged it. Rolling back makes a new one."
      >
        <ol className="divide-y">
          {versions.map(({ version, at, by, source, changes }) => (
            <li key={version} id={`v${version}`} className="px-4 py-3 sm:px-5">
              <div className="flex min-h-8 flex-wrap items-center gap-x-3 gap-y-1">
                <h3 className="font-semibold">Version {version}</h3>
                <p className="min-w-0 grow text-muted">
                  {HOW[source]} <bdi>{by}</bdi>, <Time at={at} />
                </p>
                {version === inForce.version && <Badge tone="good">In force</Badge>}
                {version !== inForce.version && owner && (
                  <PreviewButton ask={{ restore: version }}>Roll back to version {version}…</PreviewButton>
                )}
              </div>
              {changes.length > 0 && <ChangeList changes={changes} />}
            </li>
          ))}
        </ol>
        <Pager path={PATH} query={{ cursor }} nextCursor={nextCursor} />
      </Card>
    </PolicyFrame>
  );
}
