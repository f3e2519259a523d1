"use client";

import { ExternalLink } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ActionButton, useAction } from "@/components/actions";
import { Checkbox, Field } from "@/components/form";
import { Button, LinkButton } from "@/components/ui";
import { formatUsd, usd } from "@/lib/core/money/usd";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { whatHappened } from "./what-happened";

interface AnswerButtonsProps {
  id: string;
  /** A payee whose wallet has changed, given where there is room, and the right, to mark it as rotating. */
  movedPayee?: string;
  approval: NonNullable<Receipt["approval"]>;
  /** Fingerprints what is on screen. If the payment has changed since, the approval is refused. */
  terms: string;
  /** With a sign of a trick, the button that stands out is Decline. */
  alarming: boolean;
  size: "md" | "lg";
  /** Offers a daily grant for the payee along with the approval. */
  mayGrant?: boolean;
  onlyDeclines?: boolean;
  /** Offers a field for a note. */
  takesNote?: boolean;
}

const GRANTS_USD = [1, 5, 10, 25, 50, 100];

export function AnswerButtons(props: AnswerButtonsProps): ReactNode {
  const { id, movedPayee, approval, terms, alarming, size, mayGrant, onlyDeclines, takesNote } = props;
  const { run, pending } = useAction();
  const [chosen, setChosen] = useState<"approved" | "declined">();
  const [rotating, setRotating] = useState(false);
  const [dailyGrantUsd, setDailyGrantUsd] = useState<number>();
  const [note, setNote] = useState<string>();
  const grants = GRANTS_USD.filter((dollars) => dollars > approval.amountUsd).map((dollars) => [
    dollars,
    `Up to $${dollars} a day`,
  ]);
  const inWallet = approval.via === "wallet";
  const approveLook = { size, variant: alarming ? "secondary" : "primary" } as const;

  function answer(choice: "approved" | "declined"): void {
    setChosen(choice);
    if (choice === "declined") return run({ path: `/api/receipts/${id}/decline`, body: { note }, done: whatHappened });
    const body = { answer: choice, terms, rotating: rotating || undefined, dailyGrantUsd, note };
    // An approval is judged again before it is paid, so the reply waits a moment for how that went.
    run({ path: `/api/stepup/${id}?wait=3`, body, done: whatHappened });
  }

  return (
    <div className="grid grid-cols-[1fr_1fr] gap-2">
      {mayGrant && !alarming && !inWallet && grants.length > 0 && (
        <Field
          name="dailyGrantUsd"
          label="Let this payee be paid without asking"
          className="col-span-2 mb-1"
          options={Object.fromEntries([[0, "No, approve only this payment"], ...grants])}
          onChange={(event) => setDailyGrantUsd(Number(event.target.value) || undefined)}
        />
      )}
      {movedPayee && !inWallet && (
        <Checkbox
          label="This payee uses a new wallet each time, so stop asking about that"
          className="col-span-2 mb-1"
          checked={rotating}
          onChange={(event) => setRotating(event.target.checked)}
        />
      )}
      {movedPayee && inWallet && (
        <div className="col-span-2 mb-1 flex items-center justify-between gap-3 text-muted">
          Does this payee use a new wallet each time?
          <ActionButton
            label="Mark as rotating"
            size="sm"
            path={`/api/payees/${movedPayee}`}
            body={{ rotating: true }}
            done="Marked as rotating. This payment still needs your answer."
          />
        </div>
      )}
      {takesNote && (
        <Field
          name="note"
          label="Note (optional)"
          className="col-span-2 mb-1"
          maxLength={500}
          onChange={(event) => setNote(event.target.value || undefined)}
        />
      )}
      <Button
        size={size}
        className={onlyDeclines ? "col-span-2" : undefined}
        variant={alarming ? "primary" : "secondary"}
        disabled={pending}
        pending={pending && chosen === "declined"}
        onClick={() => answer("declined")}
      >
        Decline
      </Button>
      {!inWallet && !onlyDeclines && (
        <Button
          {...approveLook}
          disabled={pending}
          pending={pending && chosen === "approved"}
          onClick={() => answer("approved")}
        >
          Approve{size === "lg" && ` ${formatUsd(usd(approval.amountUsd))}`}
        </Button>
      )}
      {inWallet && approval.approvalUrl && (
        <LinkButton {...approveLook} href={approval.approvalUrl} target="_blank" rel="noreferrer">
          Approve in Kite <ExternalLink aria-hidden />
        </LinkButton>
      )}
    </div>
  );
}
