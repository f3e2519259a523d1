import type { Rail } from "@/lib/payments/rail";
import { openWallet, type OpenWalletSettings } from "./wallet/open-wallet";
import { createX402Rail, type X402RailOptions } from "./rail";
import type { Wallet } from "./schemes/scheme";

export { x402Health } from "./health";

export type X402Settings = Omit<X402RailOptions, keyof Wallet> & OpenWalletSettings;

export function x402RailFrom(settings: X402Settings): Rail {
  return createX402Rail({ ...settings, ...openWallet(settings) });
}
