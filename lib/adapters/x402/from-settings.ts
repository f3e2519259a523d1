import type { LocalAccount } from "viem";
import type { Rail } from "@/lib/payments/rail";
import { createX402Rail, type X402RailOptions } from "./rail";
import { unlockAccount, type WalletSettings } from "./wallet";

export { x402Health } from "./health";

export type X402Settings = Omit<X402RailOptions, "account"> & WalletSettings;

/** The wallet is unlocked at the first payment. A failure is not remembered, so a wallet made later needs no restart. */
export function x402RailFrom(settings: X402Settings): Rail {
  let unlocking: Promise<LocalAccount> | undefined;
  const account = (): Promise<LocalAccount> =>
    (unlocking ??= unlockAccount(settings).catch((error: unknown) => {
      unlocking = undefined;
      throw error;
    }));
  return createX402Rail({ ...settings, account });
}
