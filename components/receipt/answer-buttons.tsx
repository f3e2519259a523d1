"use client";

import { ExternalLink } from "lucide-react";
import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { ActionButton } from "@/components/ui/action-button";
import { Button, LinkButton } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/field";
import { toast } from "@/components/ui/toast";
import { useAction } from "@/components/ui/use-action";
import type { Code } from "@/lib/ladder/codes";
import { formatUsd, usd } from "@/lib/core/money/usd";
import type { Receipt } from "@/lib/payments/receipts/schema";

/** Signs of a trick. With one of these, the button that stands out is Decline. */
const ALARMS: Code[] = [
  "lookalike_payee",
  "injected_instructions",
  "pay_to_changed",
  "duplicate_charge",
  "split_payment",
  "repeat_of_unknown",
  "similar_invoice",
  "payee_reported",
];

interface AnswerButtonsProps {
  id: string;
  /** Given where there is room to mark it as rotating. */
  payee?: string;
  approval: NonNullable<Receipt["approval"]>;
  /** Fingerprints what is on screen. If the payment has changed since, the approval is refused. */
  terms: string;
  /** The codes that brought it to the owner. */
  flags: Code[];
  size: "md" | "lg";
}

export function AnswerButtons({ id, payee, approval, terms, flags, size }: AnswerButtonsProps): ReactNode {
  const { run, pending } = useAction((message) => toast(message, "bad"));
  const [chosen, setChosen] = useState<"approved" | "declined">();
  const [rotating, setRotating] = useState(false);
  const inWallet = approval.via === "wallet";
  const alarming = flags.some((code) => ALARMS.includes(code));
  const approveLook = { size, variant: alarming ? "secondary" : "primary" } as const;

  async function answer(choice: "approved" | "declined"): Promise<void> {
    setChosen(choice);
    const send = (): Promise<unknown> =>
      choice === "approved"
        ? callApi("POST", `/api/stepup/${id}`, { answer: choice, terms, rotating: rotating || undefined })
        : callApi("POST", `/api/receipts/${id}/decline`);
    if (await run(send)) toast(choice === "approved" ? "Approved." : "Declined. Nothing was paid.");
  }

  return (
    <div className="grid grid-cols-[1fr_1fr] gap-2">
      {size === "lg" && flags.includes("pay_to_changed") && !inWallet && (
        <div className="col-span-2 mb-1">
          <Checkbox checked={rotating} onChange={(event) => setRotating(event.target.checked)}>
            This payee uses a new wallet each time, so stop asking about that
          </Checkbox>
        </div>
      )}
      {payee && flags.includes("pay_to_changed") && inWallet && (
        <div className="col-span-2 mb-1 flex items-center justify-between gap-3 text-muted">
          Does this payee use a new wallet each time?
          <ActionButton
            size="sm"
            path={`/api/payees/${payee}`}
            body={{ rotating: true }}
            done="Marked as rotating. This payment still needs your answer."
          >
            Mark as rotating
          </ActionButton>
        </div>
      )}
      <Button
        size={size}
        variant={alarming ? "primary" : "secondary"}
        disabled={pending}
        pending={pending && chosen === "declined"}
        onClick={() => answer("declined")}
      >
        Decline
      </Button>
      {!inWallet && (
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
