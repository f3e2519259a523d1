import { ChangeList } from "@/components/policy/preview/change-list";
import { PreviewButton } from "@/components/policy/preview/actions";
import { Badge, Card, Pager, Time } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { currentVersion, listVersions, type VersionEntry } from "@/lib/policy/versions";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "Policy versions" };

const HOW: Record<VersionEntry["source"], string> = {
  default: "Set by",
  file: "Loaded by",
  applied: "Applied by",
  rollback: "Rolled back by",
};

export default guardedPage("viewer", async ({ runtime, isOwner, query }) => {
  const cursor = Number.parseInt(query.cursor ?? "", 10) || undefined;
  const [{ versions, nextCursor }, inForce] = await Promise.all([
    listVersions(runtime.db.read, cursor),
    currentVersion(runtime.db.read),
  ]);
  return (
    <Card
      flush
      title="Versions"
      description="Each receipt names the version that judged it. Rolling back makes a new one."
    >
      <ol className="divide-y">
        {versions.map(({ version, at, by, source, changes }) => (
          <li key={version} id={`v${version}`} className="gutter py-3">
            <div className="flex min-h-8 flex-wrap items-center gap-x-3 gap-y-1">
              <h3 className="font-semibold">Version {version}</h3>
              <p className="min-w-0 grow text-muted">
                {HOW[source]} <bdi>{by}</bdi>, <Time at={at} />
              </p>
              {version === inForce.version && <Badge label="In force" tone="good" />}
              {version !== inForce.version && isOwner && (
                <PreviewButton label={`Roll back to version ${version}…`} ask={{ restore: version }} />
              )}
            </div>
            {changes.length > 0 && <ChangeList changes={changes} />}
          </li>
        ))}
      </ol>
      <Pager nextCursor={nextCursor} />
    </Card>
  );
});
