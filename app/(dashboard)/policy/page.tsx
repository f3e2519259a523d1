import { EnglishEditor } from "@/components/policy/english-editor";
import { PreviewCard } from "@/components/policy/preview/preview-card";
import { ShadowCard } from "@/components/policy/preview/shadow-card";
import { RulesInForce } from "@/components/policy/rules-in-force";
import { Suggestions } from "@/components/policy/suggestions";
import { WhatIf } from "@/components/policy/what-if";
import { Card, Notice } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { readHead } from "@/lib/ledger/ledger";
import { findPreview } from "@/lib/policy/previews";
import { findShadowDraft } from "@/lib/policy/shadow-draft";
import { currentVersion } from "@/lib/policy/versions";
import { knownAgentIds } from "@/lib/reports/agent-ids";
import { suggestChanges } from "@/lib/reports/suggestions";
import { compilerFor } from "@/lib/runtime/compiler";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "Policy" };

export default guardedPage("viewer", async ({ runtime, isOwner, query }) => {
  const { read } = runtime.db;
  const { preview: previewId, text, cursor } = query;
  const inForce = await currentVersion(read);
  const rules = <RulesInForce inForce={inForce} offset={Math.max(0, Number(cursor) || 0)} />;
  if (!isOwner) return rules;

  const [preview, shadow, head, agents, suggestions] = await Promise.all([
    previewId ? findPreview(runtime, previewId) : undefined,
    findShadowDraft(read),
    readHead(read),
    knownAgentIds(runtime),
    suggestChanges(runtime, inForce.policy),
  ]);
  const previewed = preview?.baseVersion === inForce.version ? (preview.text ?? undefined) : undefined;
  const compiler = compilerFor(runtime.config);
  const reader =
    compiler.mode === "live"
      ? `${compiler.name} reads it, and code checks what it proposes.`
      : "The offline compiler knows the common wordings, and never guesses.";
  return (
    <>
      <EnglishEditor
        key={`${inForce.version} ${text}`}
        reader={reader}
        initialText={previewed ?? text ?? ""}
        previewed={previewed}
      >
        {preview && <PreviewCard preview={preview} inForce={inForce.version} hasShadow={shadow !== undefined} />}
      </EnglishEditor>
      {previewId && !preview && <Notice tone="warn">That preview is gone: one lasts a day. Make a new one.</Notice>}
      {!preview && suggestions.length > 0 && <Suggestions all={suggestions} baseVersion={inForce.version} />}
      {shadow && <ShadowCard shadow={shadow} inForce={inForce} revision={head.seq} />}
      <div className="grid items-start gap-5 lg:grid-cols-[3fr_2fr]">
        {rules}
        <Card
          title="What would happen?"
          description="Tries a payment on the code rules as they stand. Nothing is stored or paid."
        >
          <WhatIf agentId={agents[0]} />
        </Card>
      </div>
    </>
  );
});
