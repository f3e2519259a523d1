"use client";

import { Form } from "@/components/form";
import { openPreview } from "@/components/policy/preview/actions";
import { Button, Notice } from "@/components/ui";
import type { Policy } from "@/lib/ladder/policy";
import { type ReactNode, useState } from "react";
import { PolicySections } from "./sections";
import { type FormValues, placeOf, policyFrom, repeatedRows, valuesOf } from "./values";

/** What was last sent for a preview. It outlives the page, so that going back from the preview finds the edits. */
let previewed: { values: FormValues; version: number } | undefined;

export function PolicyForm({ policy, version }: { policy: Policy; version: number }): ReactNode {
  const inForce = { values: valuesOf(policy), version };
  const [start, setStart] = useState(
    previewed?.version === version ? { ...previewed, kept: true } : { ...inForce, kept: false },
  );
  function toBody(values: FormValues): object {
    previewed = { values, version };
    return { policy: policyFrom(values), baseVersion: version };
  }
  function startAgain(): void {
    previewed = undefined;
    setStart({ ...inForce, kept: false });
  }
  const stale = start.version !== version;
  const reset = (
    <Button size="sm" onClick={startAgain}>
      Start again
    </Button>
  );
  return (
    <Form
      key={`${start.version} ${start.kept}`}
      submit="Preview changes"
      path="/api/policy/preview"
      initial={start.values}
      toBody={toBody}
      check={repeatedRows}
      placeOf={placeOf}
      done={openPreview}
      aside={<p className="note">Nothing changes until you apply the preview.</p>}
      sticky
    >
      {(stale || start.kept) && (
        <Notice tone={stale ? "warn" : "neutral"} actions={reset}>
          {stale
            ? `Version ${version} was applied after this form was filled. The preview lists what your values would undo.`
            : "These are the edits that you previewed. They are not in force."}
        </Notice>
      )}
      <PolicySections />
    </Form>
  );
}
