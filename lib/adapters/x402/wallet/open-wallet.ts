import { endpointOf, type EndpointSettings } from "@/lib/adapters/x402/chains/endpoints";
import type { Wallet } from "@/lib/adapters/x402/schemes/scheme";
import { readAddresses, unlockAccount, unlockSolanaSigner, type WalletSettings } from "./wallet";

export type OpenWalletSettings = WalletSettings & EndpointSettings & Pick<Wallet, "permit2Micros" | "maxFeeMicros">;

/** A failure is not remembered, so a wallet made later needs no restart. */
export function keptOnceOpen<T>(unlock: () => Promise<T>): () => Promise<T> {
  let unlocking: Promise<T> | undefined;
  return () =>
    (unlocking ??= unlock().catch((error: unknown) => {
      unlocking = undefined;
      throw error;
    }));
}

/** Each account is unlocked when it is first asked for. */
export function openWallet(settings: OpenWalletSettings): Wallet {
  return {
    account: keptOnceOpen(() => unlockAccount(settings)),
    solanaSigner: keptOnceOpen(() => unlockSolanaSigner(settings)),
    addresses: () => readAddresses(settings),
    networks: settings.networks,
    permit2Micros: settings.permit2Micros,
    maxFeeMicros: settings.maxFeeMicros,
    endpoint: (network) => endpointOf(settings, network),
  };
}
