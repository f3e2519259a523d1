import clsx from "clsx";
import { ArrowUp, Ban, Check, Send } from "lucide-react";
import type { ReactNode } from "react";
import {
  Amount,
  CodeBlock,
  Disclosure,
  Dotted,
  MockLabel,
  TONE_TEXT,
  TextLink,
  Time,
  TimelineItem,
  formatDuration,
} from "@/components/ui";
import type { Receipt, Step } from "@/lib/payments/receipts/schema";
import { Flags, STATUS_LOOKS } from "./badges";
import { similarInvoiceIn, statusOf } from "./summary";
import { TIER_LABELS } from "./tier-labels";

const OUTCOMES = {
  pass: { word: "passed", tone: "good", icon: Check },
  escalate: { word: "escalated it", tone: "warn", icon: ArrowUp },
  block: { word: "blocked it", tone: "bad", icon: Ban },
} as const;

function StepItem({ step }: { step: Step }): ReactNode {
  const { word, tone, icon } = OUTCOMES[step.outcome];
  const rung = TIER_LABELS[step.tier];
  const live = step.detail?.liveCostUsd;
  const costUsd = step.costUsd || (typeof live === "number" ? live : 0);
  const similar = similarInvoiceIn(step);
  return (
    <TimelineItem
      tone={tone}
      icon={icon}
      title={
        <>
          <span>
            {step.tier === 0 ? step.name : rung} <span className={TONE_TEXT[tone]}>{word}</span>
          </span>
          <MockLabel mode={step.mode} />
        </>
      }
      meta={
        <Dotted>
          {`Tier ${step.tier}`}
          {formatDuration(step.latencyMs)}
          {costUsd > 0 && (
            <>
              <Amount usd={costUsd} /> {step.costUsd === 0 && "if live"}
            </>
          )}
        </Dotted>
      }
    >
      <Flags codes={step.codes} />
      <ul className={clsx("space-y-1 text-muted", step.reasons.length > 1 && "list-disc pl-4 marker:text-line-strong")}>
        {step.reasons.map((reason, index) => (
          <li key={index}>
            <bdi>{reason}</bdi>
          </li>
        ))}
      </ul>
      {similar && <TextLink href={`/r/${similar}`}>Open the other invoice</TextLink>}
      {step.detail && Object.keys(step.detail).length > 0 && (
        <Disclosure summary={step.tier === 0 ? "Evidence" : `Evidence from ${step.name}`}>
          <CodeBlock>{JSON.stringify(step.detail, null, 2)}</CodeBlock>
        </Disclosure>
      )}
    </TimelineItem>
  );
}

export function Steps({ receipt }: { receipt: Receipt }): ReactNode {
  const { intent, payment, decidedAt } = receipt;
  const { label, tone, icon, meaning } = STATUS_LOOKS[statusOf(receipt)];
  return (
    <ol>
      <TimelineItem
        icon={Send}
        title={
          <span className="min-w-0">
            <bdi>{intent.agentId}</bdi> asked for <Amount usd={intent.amountUsd} />
          </span>
        }
        meta={<Time at={receipt.createdAt} format="clock" />}
      />
      {receipt.steps.map((step, index) => (
        <StepItem key={index} step={step} />
      ))}
      <TimelineItem
        tone={tone}
        icon={icon}
        title={
          <>
            {label} <MockLabel mode={payment?.mode} />
          </>
        }
        meta={decidedAt && <Time at={decidedAt} format="clock" />}
      >
        <p className="text-muted">
          {payment?.mode === "mock" && payment.executed ? "A mock took the payment. No real money moved." : meaning}
        </p>
      </TimelineItem>
    </ol>
  );
}
