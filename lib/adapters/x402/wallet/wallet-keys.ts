import { createHmac } from "node:crypto";
import { generateMnemonic, mnemonicToSeedSync, validateMnemonic } from "@scure/bip39";
import { wordlist } from "@scure/bip39/wordlists/english";
import type { KeyPairSigner } from "@solana/kit";
import type { LocalAccount } from "viem";
import { TripwireError } from "@/lib/core/errors";
import type { Hex } from "@/lib/adapters/x402/chains/evm";

/** A recovery phrase gives both accounts. A private key beside it keeps its own EVM address. */
export type WalletKeys = { phrase: string; privateKey?: Hex } | { phrase?: undefined; privateKey: Hex };

const PRIVATE_KEY = /^(?:0x)?([0-9a-f]{64})$/;
const PHRASE_LENGTHS = [12, 15, 18, 21, 24];
/** The first accounts of MetaMask and of Phantom. */
const EVM_PATH = "m/44'/60'/0'/0/0";
const SOLANA_PATH = [44, 501, 0, 0];
const HARDENED = 2 ** 31;

export const newPhrase = (): string => generateMnemonic(wordlist);

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[^\s,"']+/g) ?? [];

/** Never quotes a word. */
function faultOf(words: string[]): string | undefined {
  if (!PHRASE_LENGTHS.includes(words.length))
    return "That is not a private key or a recovery phrase. Give 64 hexadecimal digits, or 12 to 24 words.";
  const unknown = words.findIndex((word) => !wordlist.includes(word));
  if (unknown >= 0) return `Word ${unknown + 1} of the recovery phrase is not in BIP-39's English list.`;
  if (validateMnemonic(words.join(" "), wordlist)) return undefined;
  return "The recovery phrase fails its checksum. Check each word, and their order.";
}

export function parsePhrase(text: string): string {
  const words = wordsIn(text);
  const fault = faultOf(words);
  if (fault) throw new TripwireError("invalid_request", fault);
  return words.join(" ");
}

/** Reads a key, a phrase, or a key and then a phrase, however they were spaced and quoted. */
export function parseKeys(text: string): WalletKeys {
  const [first = "", ...rest] = wordsIn(text);
  const [, digits] = PRIVATE_KEY.exec(first) ?? [];
  if (!digits) return { phrase: parsePhrase(text) };
  const privateKey: Hex = `0x${digits}`;
  return rest.length > 0 ? { privateKey, phrase: parsePhrase(rest.join(" ")) } : { privateKey };
}

export function keysText({ privateKey, phrase }: WalletKeys): string {
  return [privateKey, phrase].filter(Boolean).join("\n");
}

export async function evmKeyOf(keys: WalletKeys): Promise<Hex> {
  if (keys.phrase === undefined) return keys.privateKey;
  if (keys.privateKey) return keys.privateKey;
  const { HDKey } = await import("viem/accounts");
  const { privateKey } = HDKey.fromMasterSeed(mnemonicToSeedSync(keys.phrase)).derive(EVM_PATH);
  return `0x${Buffer.from(privateKey ?? []).toString("hex")}`;
}

export async function evmAccountOf(keys: WalletKeys): Promise<LocalAccount> {
  const [{ privateKeyToAccount }, privateKey] = await Promise.all([import("viem/accounts"), evmKeyOf(keys)]);
  const { withNativeSigning } = await import("./native-signing");
  try {
    return withNativeSigning(privateKeyToAccount(privateKey), privateKey);
  } catch {
    // The library's own message quotes the key.
    throw new TripwireError("invalid_request", "The private key is not a valid secp256k1 key. Copy it again.");
  }
}

/** SLIP-0010 on Ed25519, where every step is hardened. A node is 32 bytes of key and 32 of chain code. */
function ed25519KeyAt(seed: Uint8Array, path: number[]): Buffer {
  let node = createHmac("sha512", "ed25519 seed").update(seed).digest();
  for (const index of path) {
    const step = Buffer.concat([Buffer.of(0), node.subarray(0, 32), Buffer.alloc(4)]);
    step.writeUInt32BE(HARDENED + index, 33);
    node = createHmac("sha512", node.subarray(32)).update(step).digest();
  }
  return node.subarray(0, 32);
}

export async function solanaSignerOf(phrase: string): Promise<KeyPairSigner> {
  const { createKeyPairSignerFromPrivateKeyBytes } = await import("@solana/kit");
  return createKeyPairSignerFromPrivateKeyBytes(ed25519KeyAt(mnemonicToSeedSync(phrase), SOLANA_PATH));
}
