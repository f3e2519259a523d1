import { findPayableNetwork } from "@/lib/adapters/x402/chains/evm";
import { openWallet } from "@/lib/adapters/x402/wallet/open-wallet";
import { TripwireError } from "@/lib/core/errors";
import { formatUsd, toUsd } from "@/lib/core/money/usd";
import { report, type ReportOptions } from "./output";
import { readWalletSettings } from "./wallet-settings";

export interface ApproveOptions extends ReportOptions {
  network?: string;
  revoke?: boolean;
}

/** `tripwire wallet approve`. The amount is the owner's setting, so no command line can raise it. */
export async function approve(options: ApproveOptions): Promise<void> {
  const settings = readWalletSettings("read");
  const micros = options.revoke ? 0 : settings.permit2Micros;
  if (micros === undefined)
    throw new TripwireError("invalid_request", "Set X402_PERMIT2_USD to the most that Permit2 may move, such as 5.");
  const listed = settings.networks.flatMap((id) => findPayableNetwork(id) ?? []);
  const [network, another] = listed.filter(
    ({ id, v1Name }) => !options.network || [id, v1Name].includes(options.network),
  );
  if (!network || another) {
    const choices = listed.map(({ id }) => id).join(", ") || "it has none with USDC on an EVM chain";
    throw new TripwireError("invalid_request", `Name one network of X402_NETWORKS with --network: ${choices}.`);
  }
  const wallet = openWallet(settings);
  if (!wallet.endpoint(network.id))
    throw new TripwireError("invalid_request", `Add ${network.id}=<its JSON-RPC address> to X402_RPC_URLS.`);

  const { approvePermit2 } = await import("@/lib/adapters/x402/schemes/upto-evm/approve");
  const txHash = await approvePermit2(wallet, network, micros);
  report(
    options,
    { network: network.id, approvedUsd: toUsd(micros), txHash },
    () =>
      `Permit2 may now move ${formatUsd(micros)} of USDC on ${network.name}, for payments that Tripwire signs (${txHash}).`,
  );
}
