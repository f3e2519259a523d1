import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { KeyPairSigner } from "@solana/kit";
import type { LocalAccount } from "viem";
import { z } from "zod";
import { endpointOf, type EndpointSettings } from "@/lib/adapters/x402/chains/endpoints";
import { addressSchema, type Hex } from "@/lib/adapters/x402/chains/evm";
import { solanaAddressSchema } from "@/lib/adapters/x402/chains/solana";
import { WALLET_FILE } from "@/lib/adapters/x402/definition";
import type { Addresses, Wallet } from "@/lib/adapters/x402/schemes/scheme";
import { TripwireError } from "@/lib/core/errors";
import { readJsonFile } from "@/lib/system/json-file";
import { deriveKey } from "@/lib/system/keys";
import { CIPHER, IV_BYTES, keyFromPassphrase, SALT_BYTES, SCRYPT_COST, TAG_BYTES } from "@/lib/system/passphrase";
import { evmAccountOf, keysText, parseKeys, parsePhrase, solanaSignerOf, type WalletKeys } from "./wallet-keys";

const MAX_FILE_BYTES = 16 * 1024;
const MIN_PASSPHRASE_LENGTH = 12;

export interface WalletSettings {
  dataDir: string;
  /** `X402_PRIVATE_KEY`, which wins over the file. */
  privateKey?: Hex;
  /** `X402_RECOVERY_PHRASE`, which does too. */
  phrase?: string;
  walletPassphrase?: string;
  /** The root secret, which locks a wallet that has no passphrase. */
  secret?: string;
}

export type OpenWalletSettings = WalletSettings & EndpointSettings & Pick<Wallet, "permit2Micros" | "maxFeeMicros">;

const walletFileSchema = z.object({
  /** 1 holds the bytes of a private key. 2 holds a phrase as text, after any key that came before it. */
  version: z.literal([1, 2]),
  address: addressSchema,
  solanaAddress: solanaAddressSchema.optional(),
  lockedBy: z.enum(["passphrase", "root_secret"]),
  salt: z.hex().length(2 * SALT_BYTES),
  iv: z.hex().length(2 * IV_BYTES),
  tag: z.hex().length(2 * TAG_BYTES),
  encryptedKey: z.hex(),
});

type WalletFile = z.output<typeof walletFileSchema>;

export function walletPath(dataDir: string): string {
  return join(/* turbopackIgnore: true */ dataDir, WALLET_FILE);
}

export function hasWalletFile(dataDir: string): boolean {
  return existsSync(/* turbopackIgnore: true */ walletPath(dataDir));
}

export function requireNoWallet(dataDir: string): void {
  if (!hasWalletFile(dataDir)) return;
  const fix = "It may hold money, so it is never replaced: export its keys, then move the file away.";
  throw new TripwireError("wrong_state", `There is already a wallet at ${walletPath(dataDir)}. ${fix}`);
}

export function readWalletFile(dataDir: string): WalletFile {
  if (hasWalletFile(dataDir)) return readJsonFile(walletPath(dataDir), walletFileSchema, MAX_FILE_BYTES);
  const fix = "Run `tripwire wallet create` or `tripwire wallet import`.";
  throw new TripwireError("not_found", `There is no wallet at ${walletPath(dataDir)}. ${fix}`);
}

function passphraseFor(lockedBy: WalletFile["lockedBy"], { walletPassphrase, secret }: WalletSettings): string {
  if (lockedBy === "passphrase" && walletPassphrase) return walletPassphrase;
  if (lockedBy === "root_secret" && secret) return deriveKey(secret, "wallet").toString("hex");
  const missing =
    lockedBy === "passphrase"
      ? "a passphrase. Set TRIPWIRE_WALLET_PASSPHRASE."
      : "the root secret. Put the data folder's secret file back, or set TRIPWIRE_SECRET.";
  throw new TripwireError("unauthorized", `The wallet is locked with ${missing}`);
}

async function addressesOf(keys: WalletKeys): Promise<Addresses & { evm: Hex }> {
  const evm = (await evmAccountOf(keys)).address;
  return keys.phrase ? { evm, solana: (await solanaSignerOf(keys.phrase)).address } : { evm };
}

/** The addresses are authenticated with the keys, so an edited file cannot divert a deposit unnoticed. */
const boundTo = (address: Hex, solanaAddress = ""): Buffer => Buffer.from(address + solanaAddress);

async function writeSealed(
  path: string,
  keys: WalletKeys,
  lockedBy: WalletFile["lockedBy"],
  settings: WalletSettings,
): Promise<Addresses & { evm: Hex }> {
  const addresses = await addressesOf(keys);
  const { evm: address, solana: solanaAddress } = addresses;
  const [salt, iv] = [randomBytes(SALT_BYTES), randomBytes(IV_BYTES)];
  const key = await keyFromPassphrase(passphraseFor(lockedBy, settings), salt);
  const cipher = createCipheriv(CIPHER, key, iv).setAAD(boundTo(address, solanaAddress));
  const plain = keys.phrase === undefined ? Buffer.from(keys.privateKey.slice(2), "hex") : Buffer.from(keysText(keys));
  const encryptedKey = Buffer.concat([cipher.update(plain), cipher.final()]).toString("hex");
  const sealed = { salt: salt.toString("hex"), iv: iv.toString("hex"), tag: cipher.getAuthTag().toString("hex") };
  const named = { version: keys.phrase ? 2 : 1, address, solanaAddress, lockedBy };
  const file = { ...named, cipher: CIPHER, scrypt: SCRYPT_COST, ...sealed, encryptedKey };
  mkdirSync(settings.dataDir, { recursive: true, mode: 0o700 });
  writeFileSync(path, `${JSON.stringify(file, null, 2)}\n`, { flag: "wx", mode: 0o600, flush: true });
  return addresses;
}

/** Encrypts a key, a phrase or both into a new `wallet.json`, and returns the addresses. */
export async function saveWallet(secretText: string, settings: WalletSettings): Promise<Addresses & { evm: Hex }> {
  const { dataDir, walletPassphrase } = settings;
  requireNoWallet(dataDir);
  if (walletPassphrase && walletPassphrase.length < MIN_PASSPHRASE_LENGTH) {
    const problem = `TRIPWIRE_WALLET_PASSPHRASE must be at least ${MIN_PASSPHRASE_LENGTH} characters.`;
    throw new TripwireError("invalid_request", `${problem} Make one with: openssl rand -hex 24`);
  }
  const lockedBy = walletPassphrase ? "passphrase" : "root_secret";
  return writeSealed(walletPath(dataDir), parseKeys(secretText), lockedBy, settings);
}

/** Gives a wallet that holds only a key a phrase for Solana. Its EVM address and its lock stay as they are. */
export async function addPhrase(phrase: string, settings: WalletSettings): Promise<Addresses & { evm: Hex }> {
  const { solanaAddress, lockedBy } = readWalletFile(settings.dataDir);
  if (solanaAddress) throw new TripwireError("wrong_state", `The wallet has a Solana account: ${solanaAddress}.`);
  const keys = { ...parseKeys(await decryptWallet(settings)), phrase: parsePhrase(phrase) };
  const path = walletPath(settings.dataDir);
  // The old file stays whole until the new one is.
  const draft = `${path}.${randomBytes(4).toString("hex")}`;
  const addresses = await writeSealed(draft, keys, lockedBy, settings);
  renameSync(draft, path);
  return addresses;
}

/** All that the file holds, as `saveWallet` takes it. */
export async function decryptWallet(settings: WalletSettings): Promise<string> {
  const { version, address, solanaAddress, lockedBy, salt, iv, tag, encryptedKey } = readWalletFile(settings.dataDir);
  const key = await keyFromPassphrase(passphraseFor(lockedBy, settings), Buffer.from(salt, "hex"));
  const decipher = createDecipheriv(CIPHER, key, Buffer.from(iv, "hex"))
    .setAAD(boundTo(address, solanaAddress))
    .setAuthTag(Buffer.from(tag, "hex"));
  try {
    const plain = Buffer.concat([decipher.update(encryptedKey, "hex"), decipher.final()]);
    return version === 1 ? `0x${plain.toString("hex")}` : plain.toString();
  } catch {
    const lock =
      lockedBy === "passphrase"
        ? "TRIPWIRE_WALLET_PASSPHRASE"
        : "the root secret (TRIPWIRE_SECRET, or the data folder's)";
    const fix = "Put back the value it was made with, or restore the file if it was changed.";
    throw new TripwireError("unauthorized", `${walletPath(settings.dataDir)} does not open with ${lock}. ${fix}`);
  }
}

/** The keys that the environment gives, if any. */
function plainKeysOf({ privateKey, phrase }: WalletSettings): WalletKeys | undefined {
  return phrase ? { privateKey, phrase: parsePhrase(phrase) } : privateKey && { privateKey };
}

/** The account that pays on EVM networks. */
export async function unlockAccount(settings: WalletSettings): Promise<LocalAccount> {
  return evmAccountOf(plainKeysOf(settings) ?? parseKeys(await decryptWallet(settings)));
}

export async function unlockSolanaSigner(settings: WalletSettings): Promise<KeyPairSigner> {
  const stored = async (): Promise<string | undefined> =>
    hasWalletFile(settings.dataDir) ? parseKeys(await decryptWallet(settings)).phrase : undefined;
  const phrase = plainKeysOf(settings)?.phrase ?? (await stored());
  if (phrase) return solanaSignerOf(phrase);
  const fix = hasWalletFile(settings.dataDir) ? "Run `tripwire wallet add-solana`." : "Set X402_RECOVERY_PHRASE.";
  throw new TripwireError("not_found", `The wallet has no Solana account. ${fix}`);
}

export async function readAddresses(settings: WalletSettings): Promise<Addresses> {
  const file = hasWalletFile(settings.dataDir) ? readWalletFile(settings.dataDir) : undefined;
  const plain = plainKeysOf(settings);
  return { evm: file?.address, solana: file?.solanaAddress, ...(plain && (await addressesOf(plain))) };
}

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
