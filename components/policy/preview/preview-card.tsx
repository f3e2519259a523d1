import { TooFewPeople } from "@/components/people/quorum-notices";
import { Amount, Card, LinkButton, Notice, formatDuration, plural } from "@/components/ui";
import type { Preview } from "@/lib/policy/previews";
import type { ReactNode } from "react";
import { FinishPreview } from "./actions";
import { BacktestPanel } from "./backtest-panel";
import { ChangeList, Sentence } from "./change-list";

const REPLACE_SHADOW = {
  title: "Replace the running shadow?",
  description: "Only one draft runs as a shadow. The other one, and its comparison so far, will be gone.",
  action: "Replace it",
};

function Origin({ preview }: { preview: Preview }): ReactNode {
  switch (preview.origin) {
    case "english":
      // The API has always called the offline compiler's mode "mock", though it is the real thing.
      if (preview.mode === "mock") return "Read offline, without a model";
      return (
        <>
          Read by {preview.compiler} in {formatDuration(preview.latencyMs)} for <Amount usd={preview.costUsd} />
        </>
      );
    case "rollback":
      return `Brings back version ${preview.restores}`;
    case "shadow":
      return "Puts the shadow draft in force";
    default:
      return `Compared with version ${preview.baseVersion}`;
  }
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title}>
      <h3 className="mb-1 text-xs font-semibold tracking-wide text-muted uppercase">{title}</h3>
      {children}
    </section>
  );
}

interface PreviewCardProps {
  preview: Preview;
  inForce: number;
  hasShadow: boolean;
}

export function PreviewCard({ preview, inForce, hasShadow }: PreviewCardProps): ReactNode {
  const { id, changes, unsupported, alreadyInForce } = preview;
  const stale = preview.baseVersion !== inForce;
  const loosening = changes.filter((change) => change.loosens).length;
  const usable = changes.length > 0 && !stale;
  const draft = { id, leftOver: unsupported.map(({ sentence }) => sentence).join(" ") };
  return (
    <Card
      id="preview"
      title="Preview"
      description={<Origin preview={preview} />}
      className="scroll-mt-20 border-accent/50"
    >
      <div className="space-y-5">
        {stale && (
          <Notice tone="warn" title="This preview is out of date">
            It was made against version {preview.baseVersion}, and version {inForce} is now in force. Make a new one.
          </Notice>
        )}
        {usable && <TooFewPeople draft={preview.policy} />}
        <Part title="What will change">
          {changes.length > 0 ? <ChangeList changes={changes} /> : <p className="text-muted">Nothing.</p>}
        </Part>
        {unsupported.length > 0 && (
          <Part title="Not expressed">
            <ul className="space-y-2 rounded-lg bg-warn-soft px-3.5 py-3">
              {unsupported.map(({ sentence, reason }, index) => (
                <li key={index}>
                  <q dir="auto" className="font-medium">
                    {sentence}
                  </q>
                  <p>{reason}</p>
                </li>
              ))}
            </ul>
          </Part>
        )}
        {alreadyInForce.length > 0 && (
          <Part title="Already in force">
            {alreadyInForce.map((sentence, index) => (
              <Sentence key={index}>{sentence}</Sentence>
            ))}
          </Part>
        )}
        {usable && (
          <Part title="On your past payments">
            <BacktestPanel
              key={id}
              path={`/api/policy/previews/${id}/backtest`}
              empty="There are no payments to test it on yet."
            />
          </Part>
        )}
        <div className="flex flex-wrap items-center gap-2 border-t pt-4">
          {usable && <FinishPreview {...draft} as="apply" label="Apply" variant="primary" />}
          {usable && preview.origin !== "shadow" && (
            <FinishPreview
              {...draft}
              as="shadow"
              label="Run as a shadow"
              confirm={hasShadow ? REPLACE_SHADOW : undefined}
            />
          )}
          <LinkButton variant="ghost" href="/policy">
            Discard
          </LinkButton>
          <p className="grow basis-56 note sm:text-right">
            {usable &&
              loosening > 0 &&
              `${plural(loosening, "change")} will let more through. Applying asks for your passkey, if you have one.`}
          </p>
        </div>
      </div>
    </Card>
  );
}
