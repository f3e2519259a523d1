import type { ecdsaSign } from "secp256k1";
import {
  concat,
  domainSeparator,
  hashStruct,
  hexToBytes,
  keccak256,
  type LocalAccount,
  toHex,
  type TypedDataDefinition,
  validateTypedData,
} from "viem";
import type { Hex } from "@/lib/adapters/x402/chains/evm";

/** Tripwire signs for a few tokens and contracts, all from its own tables. */
const MAX_DOMAINS = 100;

const separators = new Map<string, Hex>();

function digestOf({ domain = {}, types, primaryType, message }: TypedDataDefinition): Hex {
  const key = JSON.stringify(domain, (_name, value) => (typeof value === "bigint" ? `${value}n` : value));
  if (separators.size >= MAX_DOMAINS) separators.clear();
  const separator = separators.get(key) ?? domainSeparator({ domain });
  separators.set(key, separator);
  validateTypedData({ types, primaryType, message });
  return keccak256(concat(["0x1901", separator, hashStruct({ data: message, primaryType, types })]));
}

/** Undefined on a platform that the package has no build for. */
async function loadLibsecp256k1(): Promise<{ ecdsaSign: typeof ecdsaSign } | undefined> {
  // @ts-expect-error Only the package's entry is typed, and that falls back to a second JavaScript implementation.
  return import("secp256k1/bindings.js").then(
    (module) => module.default,
    () => undefined,
  );
}

/** The same signatures, byte for byte, in a fifth of the time: libsecp256k1 makes them, and each domain is hashed once. */
export async function withNativeSigning(account: LocalAccount, privateKey: Hex): Promise<LocalAccount> {
  const native = await loadLibsecp256k1();
  if (!native) return account;
  const key = hexToBytes(privateKey);
  const signTypedData = async (typed: TypedDataDefinition): Promise<Hex> => {
    if (!typed.domain || "EIP712Domain" in typed.types) return account.signTypedData(typed);
    const { signature, recid } = native.ecdsaSign(hexToBytes(digestOf(typed)), key);
    return concat([toHex(signature), toHex(27 + recid)]);
  };
  return { ...account, signTypedData: signTypedData as LocalAccount["signTypedData"] };
}
