import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { KeyPairSigner } from "@solana/kit";
import type { LocalAccount } from "viem";
import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { readJsonFile } from "@/lib/system/json-file";
import { deriveKey } from "@/lib/system/keys";
import { CIPHER, IV_BYTES, keyFromPassphrase, SALT_BYTES, SCRYPT_COST, TAG_BYTES } from "@/lib/system/passphrase";
import { WALLET_FILE } from "./definition";
import { addressSchema, type Hex } from "./evm";
import type { Addresses } from "./schemes/scheme";

const MAX_FILE_BYTES = 16 * 1024;
const MIN_PASSPHRASE_LENGTH = 12;

export interface WalletSettings {
  dataDir: string;
  /** `X402_PRIVATE_KEY`, which wins over the file. */
  privateKey?: Hex;
  walletPassphrase?: string;
  /** The root secret, which locks a wallet that has no passphrase. */
  secret?: string;
}

const walletFileSchema = z.object({
  version: z.literal(1),
  address: addressSchema,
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
  const fix = "It may hold money, so it is never replaced: export its key, then move the file away.";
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

async function accountOf(privateKey: Hex): Promise<LocalAccount> {
  const { privateKeyToAccount } = await import("viem/accounts");
  try {
    return privateKeyToAccount(privateKey);
  } catch {
    // The library's own message quotes the key.
    throw new TripwireError("invalid_request", "The private key is not a valid secp256k1 key. Copy it again.");
  }
}

/** Encrypts the key into a new `wallet.json`, and returns its address. */
export async function saveWallet(privateKey: Hex, settings: WalletSettings): Promise<Hex> {
  const { dataDir, walletPassphrase } = settings;
  requireNoWallet(dataDir);
  if (walletPassphrase && walletPassphrase.length < MIN_PASSPHRASE_LENGTH) {
    const problem = `TRIPWIRE_WALLET_PASSPHRASE must be at least ${MIN_PASSPHRASE_LENGTH} characters.`;
    throw new TripwireError("invalid_request", `${problem} Make one with: openssl rand -hex 24`);
  }
  const { address } = await accountOf(privateKey);
  const lockedBy = walletPassphrase ? "passphrase" : "root_secret";
  const [salt, iv] = [randomBytes(SALT_BYTES), randomBytes(IV_BYTES)];
  const key = await keyFromPassphrase(passphraseFor(lockedBy, settings), salt);
  // The address is authenticated with the key, so an edited file cannot divert a deposit unnoticed.
  const cipher = createCipheriv(CIPHER, key, iv).setAAD(Buffer.from(address));
  const encryptedKey = cipher.update(privateKey.slice(2), "hex", "hex") + cipher.final("hex");
  const sealed = { salt: salt.toString("hex"), iv: iv.toString("hex"), tag: cipher.getAuthTag().toString("hex") };
  const file = { version: 1, address, lockedBy, cipher: CIPHER, scrypt: SCRYPT_COST, ...sealed, encryptedKey };
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  writeFileSync(walletPath(dataDir), `${JSON.stringify(file, null, 2)}\n`, { flag: "wx", mode: 0o600, flush: true });
  return address;
}

export async function decryptWallet(settings: WalletSettings): Promise<Hex> {
  const { address, lockedBy, salt, iv, tag, encryptedKey } = readWalletFile(settings.dataDir);
  const key = await keyFromPassphrase(passphraseFor(lockedBy, settings), Buffer.from(salt, "hex"));
  const decipher = createDecipheriv(CIPHER, key, Buffer.from(iv, "hex"))
    .setAAD(Buffer.from(address))
    .setAuthTag(Buffer.from(tag, "hex"));
  try {
    return `0x${decipher.update(encryptedKey, "hex", "hex")}${decipher.final("hex")}`;
  } catch {
    const lock =
      lockedBy === "passphrase"
        ? "TRIPWIRE_WALLET_PASSPHRASE"
        : "the root secret (TRIPWIRE_SECRET, or the data folder's)";
    const fix = "Put back the value it was made with, or restore the file if it was changed.";
    throw new TripwireError("unauthorized", `${walletPath(settings.dataDir)} does not open with ${lock}. ${fix}`);
  }
}

/** The account that pays. */
export async function unlockAccount(settings: WalletSettings): Promise<LocalAccount> {
  return accountOf(settings.privateKey ?? (await decryptWallet(settings)));
}

export async function unlockSolanaSigner({ dataDir }: WalletSettings): Promise<KeyPairSigner> {
  throw new TripwireError("not_found", `The wallet at ${walletPath(dataDir)} has no Solana account.`);
}

export async function readAddresses({ privateKey, dataDir }: WalletSettings): Promise<Addresses> {
  if (privateKey) return { evm: (await accountOf(privateKey)).address };
  return hasWalletFile(dataDir) ? { evm: readWalletFile(dataDir).address } : {};
}
