import { Card, Disclosure, Pager, TextLink, Time } from "@/components/ui";
import { rulesOf, type Rule, type RuleGroup } from "@/lib/policy/rules";
import type { PolicyVersion } from "@/lib/policy/versions";
import { requirePage } from "@/lib/http/pages/guard";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Sentence } from "./preview/change-list";
import { PreviewButton } from "./preview/actions";

const GROUPS: RuleGroup[] = ["Limits", "Agents", "Budgets", "Payouts", "Payees"];
const ALWAYS_SHOWN = ["allowanceUsd", "perPaymentCapUsd", "resetPeriod", "tier1MinUsd", "tier2MinUsd"];
const PAGE_SIZE = 100;

async function RuleList({ rules, of: { sentences } }: { rules: Rule[]; of: PolicyVersion }): Promise<ReactNode> {
  const { isOwner } = await requirePage("viewer");
  return (
    <ul className="divide-y">
      {rules.map(({ key, label, text, remove }) => (
        <li key={key} className="flex min-h-10 items-center gap-3 py-1">
          <div className="min-w-0 flex-1">
            <bdi>{label}</bdi>
            {sentences[key] && <Sentence>{sentences[key]}</Sentence>}
          </div>
          <bdi className="max-w-2/5 text-right font-medium tabular-nums">{text}</bdi>
          {isOwner && (
            <span className="-mr-2 flex w-11 justify-end">
              {remove && (
                <PreviewButton
                  label={<X aria-hidden />}
                  variant="ghost"
                  ask={{ remove: key }}
                  name={`Remove ${label}: ${text}`}
                />
              )}
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

export function RulesInForce({ inForce, offset }: { inForce: PolicyVersion; offset: number }): ReactNode {
  const { version, by, at, policy, sentences } = inForce;
  const all = [...rulesOf(policy).values()];
  const isDefault = ({ key, remove }: Rule): boolean => !remove && !sentences[key] && !ALWAYS_SHOWN.includes(key);
  const chosen = GROUPS.flatMap((group) => all.filter((rule) => rule.group === group && !isDefault(rule)));
  const shown = chosen.slice(offset, offset + PAGE_SIZE);
  return (
    <Card
      flush
      title="Rules in force"
      description={
        <>
          Version {version}, by {by}, <Time at={at} />
        </>
      }
    >
      <div className="space-y-4 p-4 sm:px-5">
        {GROUPS.filter((group) => shown.some((rule) => rule.group === group)).map((group) => (
          <div key={group}>
            <h3 className="text-xs font-semibold tracking-wide text-muted uppercase">{group}</h3>
            <RuleList rules={shown.filter((rule) => rule.group === group)} of={inForce} />
          </div>
        ))}
        <p className="text-muted">
          A payee also becomes known when you approve a payment to it. Those are under{" "}
          <TextLink href="/payees">Payees</TextLink>.
        </p>
        <Disclosure summary="Other settings">
          <RuleList rules={all.filter(isDefault)} of={inForce} />
        </Disclosure>
      </div>
      <Pager nextCursor={chosen.length > offset + PAGE_SIZE ? offset + PAGE_SIZE : null} />
    </Card>
  );
}
