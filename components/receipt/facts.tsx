import { Actor } from "@/components/people/actor";
import {
  Amount,
  Card,
  CodeBlock,
  Detail,
  Details,
  Disclosure,
  LinkButton,
  MockLabel,
  Notice,
  Time,
} from "@/components/ui";
import type { PaymentResult, Receipt, ReceiptResponse } from "@/lib/payments/receipts/schema";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { ScreenedText } from "./screened-text";
import { formatBytes } from "@/lib/core/bytes";

const PAYMENT_STATES: Record<PaymentResult["state"], string> = {
  paid: "Paid",
  not_paid: "Not paid",
  unknown: "Unconfirmed",
  held: "Held by the rail",
  returned: "Returned by the bank",
};

const VOUCHERS = { merchant: "The merchant alone", chain: "The chain" };

function Reference({ label, value }: { label: string; value: string | undefined }): ReactNode {
  return <Detail label={label} code={value && <ScreenedText text={value} />} />;
}

const pairsOf = (record: Record<string, string>, between: string): string[] =>
  Object.entries(record).map((pair) => pair.join(between));

export function IntentCard({ intent }: Pick<Receipt, "intent">): ReactNode {
  const { invoice, content, body, tags = {} } = intent;
  return (
    <Card title="What the agent sent" description="As the checks saw it.">
      <Details>
        <Detail label="Agent">{intent.agentId}</Detail>
        <Detail label="Task">{intent.agentTask ? <ScreenedText text={intent.agentTask} /> : "None was stated"}</Detail>
        <Detail label="Purpose">
          <ScreenedText text={intent.purpose} />
        </Detail>
        <Detail label="Category">
          <ScreenedText text={intent.category} />
        </Detail>
        <Detail label="Payee name">
          <ScreenedText text={intent.payeeName} />
        </Detail>
        <Reference label="Payee" value={intent.payee} />
        <Reference label="Request" value={intent.url && `${intent.method} ${intent.url}`} />
        <Reference label="Headers" value={Object.keys(intent.headers ?? {}).join(", ")} />
        <Reference label="Body" value={content && `${formatBytes(content.bytes)}, SHA-256 ${content.sha256}`} />
        <Reference label="Tags" value={pairsOf(tags, "=").join(", ")} />
        <Reference label="Invoice" value={invoice && `${invoice.reference}: ${invoice.amount} ${invoice.currency}`} />
        <Reference label="Mandate" value={intent.mandateId} />
        <Reference label="Request key" value={intent.requestKey} />
      </Details>
      {intent.vendorText && (
        <div className="mt-4">
          <h3 className="mb-1.5 text-muted">Vendor text (untrusted)</h3>
          <CodeBlock>
            <ScreenedText text={intent.vendorText} />
          </CodeBlock>
        </div>
      )}
      {body !== undefined && (
        <Disclosure summary="Request body">
          <CodeBlock>
            <ScreenedText text={typeof body === "string" ? body : JSON.stringify(body, null, 2)} />
          </CodeBlock>
        </Disclosure>
      )}
    </Card>
  );
}

export function PaymentCard({ payment }: { payment: PaymentResult }): ReactNode {
  return (
    <Card title="Payment">
      <Details>
        <Detail label="Outcome">
          {PAYMENT_STATES[payment.state]}
          {payment.resolvedBy && (
            <>
              , as marked by <Actor id={payment.resolvedBy} />
            </>
          )}
        </Detail>
        <Detail label="Vouched by">{payment.vouchedBy && VOUCHERS[payment.vouchedBy]}</Detail>
        <Detail label="Amount">{payment.amountUsd !== undefined && <Amount usd={payment.amountUsd} />}</Detail>
        <Detail label="Rail">
          {payment.rail} <MockLabel mode={payment.mode} />
        </Detail>
        <Detail label="Message">{payment.userMessage}</Detail>
        <Detail label="Error">{payment.error}</Detail>
        <Reference label="Error code" value={payment.errorCode} />
        <Detail label="Merchant said">{payment.merchantStatus && `HTTP ${payment.merchantStatus}`}</Detail>
        <Reference label="Reference" value={payment.ref} />
        <Reference label="Transaction" value={payment.txHash} />
        {payment.chain && (
          <Detail label="Chain">
            {payment.chain}{" "}
            {payment.explorerUrl && (
              <a href={payment.explorerUrl} target="_blank" rel="noreferrer" className="link">
                Explorer
              </a>
            )}
          </Detail>
        )}
        <Reference label="Rail's id" value={payment.paymentId} />
        <Reference label="Session" value={payment.sessionId} />
        <Reference label="Idempotency" value={payment.idempotencyKey} />
      </Details>
    </Card>
  );
}

export function ResponseCard({ id, response }: { id: string; response: ReceiptResponse }): ReactNode {
  const { status, contentType, bytes, body, headers = {} } = response;
  const isPruned = body === "" && response.truncated && !response.incomplete;
  const size = bytes === undefined ? undefined : formatBytes(bytes);
  return (
    <Card
      title="What was bought"
      description={[`HTTP ${status}`, contentType, size].filter(Boolean).join(" · ")}
      actions={
        !isPruned && (
          <LinkButton size="sm" download href={`/api/receipts/${id}/response`}>
            <Download aria-hidden /> Original
          </LinkButton>
        )
      }
    >
      <div className="space-y-3">
        {response.incomplete && (
          <Notice tone="warn">The reply is incomplete: {response.error ?? "it broke off"}.</Notice>
        )}
        {response.sanitized && (
          <Notice tone="warn">
            The reply held suspicious passages. Below is what Tripwire shows a model. The download is untouched, and so
            is what a program got through the gateway.
          </Notice>
        )}
        {isPruned && <p className="text-muted">It is no longer stored.</p>}
        {response.encoding && <p className="text-muted">It is not text. Download it to open it.</p>}
        {body !== "" && !response.encoding && (
          <div role="group" aria-label="The reply" tabIndex={0} className="max-h-72 overflow-y-auto rounded-lg">
            <CodeBlock>{response.truncated ? `${body}…` : body}</CodeBlock>
          </div>
        )}
        {Object.keys(headers).length > 0 && (
          <Disclosure summary="The merchant's headers">
            <CodeBlock>
              <ScreenedText text={pairsOf(headers, ": ").join("\n")} />
            </CodeBlock>
          </Disclosure>
        )}
      </div>
    </Card>
  );
}

export function PeopleCard({ receipt: { approvals = [], actions = [] } }: { receipt: Receipt }): ReactNode {
  const deeds = [...approvals.map((given) => ({ ...given, action: given.answer })), ...actions];
  if (deeds.length === 0) return null;
  return (
    <Card title="Who did what">
      <ul className="space-y-2">
        {deeds
          .sort((a, b) => a.at.localeCompare(b.at))
          .map(({ name, action, at, note }, index) => (
            <li key={index} className="wrap-anywhere">
              <bdi className="font-medium">{name}</bdi> · {action.replaceAll("_", " ")} ·{" "}
              <Time at={at} className="text-muted" />
              {note && (
                <p dir="auto" className="text-muted">
                  {note}
                </p>
              )}
            </li>
          ))}
      </ul>
    </Card>
  );
}
