import { z } from "zod";
import { defineRail } from "@/lib/adapters/rail-definition";
import { dollars, text } from "@/lib/config/setting";
import { endpointSetting, endpointsSetting, networksSetting } from "./chains/endpoints";
import type { Hex } from "./chains/evm";

export const WALLET_FILE = "wallet.json";

const asHex = (key: string): Hex => `0x${key.replace(/^0x/i, "")}`;

export const x402 = defineRail({
  settings: {
    X402_PRIVATE_KEY: z
      .string()
      .regex(/^(0x)?[0-9a-f]{64}$/i, "must be 64 hexadecimal digits")
      .optional(),
    X402_RECOVERY_PHRASE: text,
    X402_NETWORKS: networksSetting.default(["eip155:84532"]),
    X402_RPC_URLS: endpointsSetting.optional(),
    X402_RPC_URL: endpointSetting.optional(),
    X402_PERMIT2_USD: dollars.optional(),
    X402_MAX_FEE_USD: dollars.optional(),
    TRIPWIRE_WALLET_PASSPHRASE: text,
  },

  configure: (settings) => ({
    privateKey: settings.X402_PRIVATE_KEY ? asHex(settings.X402_PRIVATE_KEY) : undefined,
    phrase: settings.X402_RECOVERY_PHRASE,
    networks: settings.X402_NETWORKS,
    rpcUrls: settings.X402_RPC_URLS,
    rpcUrl: settings.X402_RPC_URL,
    permit2Micros: settings.X402_PERMIT2_USD,
    maxFeeMicros: settings.X402_MAX_FEE_USD,
    walletPassphrase: settings.TRIPWIRE_WALLET_PASSPHRASE,
  }),

  async connect(options, host) {
    const [{ x402RailFrom }, { x402Health }] = await Promise.all([import("./rail"), import("./health")]);
    const settings = { ...options, ...host };
    return { rail: x402RailFrom(settings), health: () => x402Health(settings) };
  },

  keyFile: {
    name: WALLET_FILE,
    read: async (options, folder) => (await import("./wallet/wallet")).decryptWallet({ ...options, ...folder }),
    write: async (key, options, folder) => (await import("./wallet/wallet")).saveWallet(key, { ...options, ...folder }),
  },
});
