import type { ReactNode } from "react";
import { encode } from "uqr";
import { Amount, Badge, Card, CopyButton, Mono, Time } from "@/components/ui";
import type { AccountView } from "@/lib/reports/wallet";

const OR = new Intl.ListFormat("en-US", { type: "disjunction" });

/** Black on white in either theme, as scanners expect. */
function QrCode({ text }: { text: string }): ReactNode {
  const { size, data } = encode(text, { ecc: "M", border: 3 });
  const path = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return (
    <svg
      role="img"
      aria-label="The address as a QR code"
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className="size-36 shrink-0 rounded-lg border"
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={path} fill="#000" />
    </svg>
  );
}

export function Balances({ accounts }: { accounts: AccountView[] }): ReactNode {
  return (
    <Card title="Balances" flush>
      <ul className="divide-y">
        {accounts.map(({ network, networkName, token, asset, testnet, isLow, balanceMicros, problem, readAt }) => (
          <li key={`${network} ${token}`} className="flex items-start justify-between gap-4 gutter py-3">
            <div className="min-w-0">
              <p className="font-medium">
                {asset} on {networkName} {testnet && <Badge label="Test tokens" />}{" "}
                {isLow && <Badge label="Low" tone="warn" />}
              </p>
              <p className="note">
                {problem ??
                  (readAt && (
                    <>
                      Read <Time at={readAt} />
                    </>
                  ))}
              </p>
            </div>
            {balanceMicros === null ? (
              <span className="text-muted">Unknown</span>
            ) : (
              <Amount micros={balanceMicros} className="font-semibold" />
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** One address serves every network of its kind. */
export function Funding({ accounts }: { accounts: AccountView[] }): ReactNode {
  return (
    <Card title="Add funds" description="Keep here only what you mean to spend." flush>
      <ul className="divide-y">
        {[...new Set(accounts.map(({ address }) => address))].map((address) => {
          const held = accounts.filter((account) => account.address === address);
          return (
            <li key={address} className="flex flex-wrap gap-4 gutter py-4">
              <QrCode text={address} />
              <div className="min-w-0 grow basis-48 space-y-2">
                <p>
                  Send {OR.format(held.map(({ asset, networkName }) => `${asset} on ${networkName}`))} to this address,
                  from an exchange or another wallet. Tripwire spends nothing else, and needs no coin for gas.
                </p>
                {held.some(({ testnet, asset }) => testnet && asset === "USDC") && (
                  <p className="note">Test USDC is free at faucet.circle.com.</p>
                )}
                <p>
                  <Mono>{address}</Mono>
                </p>
                <CopyButton text={address} label="Copy address" />
              </div>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
