import type { ecdsaSign } from "secp256k1";
import {
  domainSeparator,
  hashTypedData,
  isAddress,
  keccak256,
  type LocalAccount,
  type TypedDataDefinition,
} from "viem";
import type { Hex } from "@/lib/adapters/x402/chains/evm";
import { memoize } from "@/lib/core/memoize";

const bytesOf = (hex: string): Buffer => Buffer.from(hex.slice(2), "hex");

/** Tripwire signs for a few tokens and contracts, all from its own tables. */
const separatorOf = memoize((domain) => bytesOf(domainSeparator({ domain: JSON.parse(domain) })));
const typeHashOf = memoize((signature) => keccak256(Buffer.from(signature)).slice(2));

/** A well-formed value of the three types that an authorization is made of, as a word of EIP-712. */
function wordOf(type: string, value: unknown): string | undefined {
  if (typeof value === "bigint")
    return type === "uint256" && BigInt.asUintN(256, value) === value
      ? value.toString(16).padStart(64, "0")
      : undefined;
  if (typeof value !== "string") return undefined;
  if (type === "address") return isAddress(value) ? value.slice(2).padStart(64, "0") : undefined;
  return type === "bytes32" && /^0x[\da-fA-F]{64}$/.test(value) ? value.slice(2) : undefined;
}

/** Anything nested, of another type or malformed is left to viem, to hash or to refuse. */
function digestOf(typed: TypedDataDefinition): Uint8Array {
  const { domain, types, primaryType, message } = typed;
  const fields = types[primaryType] ?? [];
  const words = fields.map(({ name, type }) => wordOf(type, message[name]));
  const isPlain = typeof domain?.chainId === "number" && !("EIP712Domain" in types) && !words.includes(undefined);
  if (!isPlain || words.length === 0) return bytesOf(hashTypedData(typed));
  const typeHash = typeHashOf(`${primaryType}(${fields.map(({ name, type }) => `${type} ${name}`).join()})`);
  const struct = keccak256(Buffer.from(typeHash + words.join(""), "hex"), "bytes");
  return keccak256(Buffer.concat([bytesOf("0x1901"), separatorOf(JSON.stringify(domain)), struct]), "bytes");
}

/** Undefined on a platform that the package has no build for. */
async function loadLibsecp256k1(): Promise<{ ecdsaSign: typeof ecdsaSign } | undefined> {
  // @ts-expect-error Only the package's entry is typed, and that falls back to a second JavaScript implementation.
  return import("secp256k1/bindings.js").then(
    (module) => module.default,
    () => undefined,
  );
}

/** The same signatures, byte for byte, but sooner: libsecp256k1 makes them, and each domain is hashed once. */
export async function withNativeSigning(account: LocalAccount, privateKey: Hex): Promise<LocalAccount> {
  const native = await loadLibsecp256k1();
  if (!native) return account;
  const key = bytesOf(privateKey);
  const signTypedData = async (typed: TypedDataDefinition): Promise<Hex> => {
    const { signature, recid } = native.ecdsaSign(digestOf(typed), key);
    return `0x${Buffer.from(signature).toString("hex")}${(27 + recid).toString(16)}`;
  };
  return { ...account, signTypedData: signTypedData as LocalAccount["signTypedData"] };
}
