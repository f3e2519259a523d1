import { ActionButton } from "@/components/actions";
import { Badge, Card, Mono } from "@/components/ui";
import { formatUsd } from "@/lib/core/money/usd";
import type { PayeeProfile } from "@/lib/reports/payees";
import type { ReactNode } from "react";
import type { Payee } from "@/lib/screening/payee";
import { requirePage } from "@/lib/http/pages/guard";

interface SettingProps {
  of: Payee;
  label: string;
  body: object;
  done?: string;
}

/** Lets an owner change one thing about how a payee is treated. */
export async function Setting({ of, ...button }: SettingProps): Promise<ReactNode> {
  const { isOwner } = await requirePage("viewer");
  return isOwner && <ActionButton size="sm" path={`/api/payees/${of.id}`} {...button} />;
}

export function Wallets({ payee, history, trust }: PayeeProfile): ReactNode {
  const wallets = [...new Set([...trust.wallets, ...history.walletsSeen])];
  return (
    <Card
      title="Wallets seen"
      description={
        trust.rotating
          ? "It uses a new wallet each time, so a change does not come to you."
          : "A change of wallet comes to you before it is paid."
      }
      actions={
        <Setting
          of={payee}
          label={trust.rotating ? "Ask me on a change" : "Mark as rotating"}
          body={{ rotating: !trust.rotating }}
        />
      }
    >
      {wallets.length === 0 && (
        <p className="text-muted">None yet. A wallet is read from the merchant&apos;s price, on a live rail.</p>
      )}
      <ul className="space-y-1.5">
        {wallets.map((wallet) => (
          <li key={wallet}>
            <Mono>{wallet}</Mono> {history.walletsSeen.includes(wallet) && <Badge label="Paid here" />}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Replies({ payee, trust }: PayeeProfile): ReactNode {
  return (
    <Card
      title="Its replies"
      description="What it sends back is scanned before an agent reads it."
      actions={
        <Setting
          of={payee}
          label={trust.markOnly ? "Remove passages" : "Only mark passages"}
          body={{ markOnly: !trust.markOnly }}
        />
      }
    >
      Suspicious passages are{" "}
      <strong className="font-semibold">
        {trust.markOnly ? "marked and left in" : "removed on strong evidence, and marked on weak"}
      </strong>
      . The receipt always offers the original.
    </Card>
  );
}

export function DailyGrant({ payee, trust }: PayeeProfile): ReactNode {
  if (trust.dailyGrantMicros === undefined) return null;
  return (
    <Card
      title="Daily grant"
      description="Your caps and budgets still hold, and a serious flag still goes to review."
      actions={<Setting of={payee} label="End the grant" body={{ dailyGrantUsd: 0 }} done="The grant has ended." />}
    >
      It may be paid up to <strong className="font-semibold">{formatUsd(trust.dailyGrantMicros)} a day</strong> without
      a check or a question.
    </Card>
  );
}
