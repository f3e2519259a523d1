import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generatePrivateKey } from "viem/accounts";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { BASE, WALLET_B } from "@/e2e/fakes/merchant/quotes";
import { x402Health } from "@/lib/adapters/x402/health";
import { addPhrase, decryptWallet, openWallet, saveWallet, walletPath } from "./wallet";

const SOLANA = "solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp";

const root = mkdtempSync(join(tmpdir(), "tripwire-wallet-"));
const emptyFolder = () => mkdtempSync(join(root, "data-"));
const chain = await startChain();
const key = generatePrivateKey();
const settings = { dataDir: emptyFolder(), secret: "root secret", walletPassphrase: "caf\u00e9 horse battery" };
const { evm: address } = await saveWallet(key, settings);
const fileText = () => readFileSync(walletPath(settings.dataDir), "utf8");

beforeEach(() => chain.reset());
afterAll(async () => {
  rmSync(root, { recursive: true });
  await chain.close();
});

describe("wallet.json", () => {
  test("is private, hides the key, and opens however the passphrase's accent is typed", async () => {
    expect(statSync(walletPath(settings.dataDir)).mode & 0o777).toBe(0o600);
    expect(fileText()).not.toContain(key.slice(2));
    expect(await decryptWallet({ ...settings, walletPassphrase: "cafe\u0301 horse battery" })).toBe(key);
  });

  test("is never replaced", async () => {
    const before = fileText();
    await expect(saveWallet(generatePrivateKey(), settings)).rejects.toThrow(/already a wallet/);
    expect(fileText()).toBe(before);
  });

  test("stays shut without its passphrase, or when its address was edited", async () => {
    await expect(decryptWallet({ ...settings, walletPassphrase: undefined })).rejects.toThrow(
      /Set TRIPWIRE_WALLET_PASSPHRASE/,
    );
    await expect(decryptWallet({ ...settings, walletPassphrase: "another" })).rejects.toThrow(/does not open/);
    const dataDir = emptyFolder();
    writeFileSync(walletPath(dataDir), fileText().replace(address, WALLET_B));
    await expect(decryptWallet({ ...settings, dataDir })).rejects.toThrow(/does not open/);
  });

  test("falls back on the root secret, which still opens it once a passphrase is set", async () => {
    const dataDir = emptyFolder();
    await saveWallet(key, { dataDir, secret: settings.secret });
    expect(await decryptWallet({ ...settings, dataDir })).toBe(key);
    await expect(decryptWallet({ dataDir, secret: "another" })).rejects.toThrow(/root secret/);
  });

  test("takes neither a short passphrase nor a key off the curve", async () => {
    const fresh = { ...settings, dataDir: emptyFolder() };
    await expect(saveWallet(key, { ...fresh, walletPassphrase: "short" })).rejects.toThrow(/at least 12/);
    await expect(saveWallet(`0x${"f".repeat(64)}`, fresh)).rejects.toThrow(/^The private key is not a valid/);
  });
});

describe("a recovery phrase", () => {
  // BIP-39's first test vector, with the addresses that other wallets publish for it.
  const phrase = `${"abandon ".repeat(11)}about`;
  const evm = "0x9858EfFD232B4033E47d90003D41EC34EcaEda94";
  const solana = "HAgk14JpMQLgt6rVgv7cBQFJWFto5Dqxi472uT3DKpqk";
  const fresh = () => ({ ...settings, dataDir: emptyFolder(), networks: [] });

  async function signersOf(options: ReturnType<typeof fresh>) {
    const wallet = openWallet(options);
    return { evm: (await wallet.account()).address, solana: (await wallet.solanaSigner()).address };
  }

  test("gives the standard addresses, which can be read while it is locked but not edited", async () => {
    const options = fresh();
    await saveWallet(` "${phrase.toUpperCase().replaceAll(" ", "\r\n")}"`, options);
    expect(await signersOf(options)).toEqual({ evm, solana });
    expect(await openWallet({ dataDir: options.dataDir, networks: [] }).addresses()).toEqual({ evm, solana });

    const path = walletPath(options.dataDir);
    expect(readFileSync(path, "utf8")).not.toContain("abandon");
    writeFileSync(path, readFileSync(path, "utf8").replace(solana, "1".repeat(32)));
    await expect(decryptWallet(options)).rejects.toThrow(/does not open/);
  });

  test("joins a key once, leaves its address alone, and goes with it into a backup", async () => {
    const [options, restored] = [fresh(), fresh()];
    writeFileSync(walletPath(options.dataDir), fileText());
    await addPhrase(phrase, options);
    await expect(addPhrase(phrase, options)).rejects.toThrow(/has a Solana account/);
    await saveWallet(await decryptWallet(options), restored);
    expect(await signersOf(restored)).toEqual({ evm: address, solana });
  });

  test.each([
    ["a word short", "abandon ".repeat(11), /12 to 24 words/],
    ["a misspelt word", phrase.replace("about", "abuot"), /^Word 12 of/],
    ["a wrong word", "abandon ".repeat(12), /checksum/],
  ])("with %s is refused, and not repeated", async (_name, text, complaint) => {
    const { message } = await saveWallet(text, fresh()).catch((error) => error);
    expect(message).toMatch(complaint);
    expect(message).not.toMatch(/abandon|abuot/);
  });
});

test.each([
  ["a funded wallet", { privateKey: undefined }, {}, "ok ok ok ok"],
  ["no wallet", { privateKey: undefined, dataDir: emptyFolder() }, {}, "ok fail ok"],
  ["an empty wallet with a plain key", {}, { fundsMicros: 0 }, "ok warn ok warn"],
  ["no RPC", { rpcUrl: undefined }, {}, "ok warn warn"],
  ["an RPC of another chain", {}, { chainId: 1 }, "ok warn fail"],
  ["a broken RPC", {}, { fault: "garbage" }, "ok warn fail"],
  ["a network that cannot be paid on", { networks: [BASE.network, "eip155:56"] }, {}, "fail warn ok ok"],
  ["a second network with no endpoint", { networks: [BASE.network, "eip155:137"] }, {}, "ok warn ok ok warn"],
  ["Solana, with no account or endpoint", { networks: [BASE.network, SOLANA] }, {}, "ok warn fail ok ok fail"],
])("health of the network, wallet, RPC and balance with %s", async (_name, options, chainSettings, states) => {
  Object.assign(chain.settings, chainSettings);
  const rpcUrl = `${chain.url}/secret-key`;
  const checks = await x402Health({ ...settings, privateKey: key, networks: [BASE.network], rpcUrl, ...options });
  expect(checks.map(({ state }) => state).join(" ")).toBe(states);
  expect(checks.filter(({ state, fix }) => state !== "ok" && !fix)).toEqual([]);
  expect(JSON.stringify(checks)).not.toMatch(new RegExp(`secret-key|${key.slice(2)}`));
});
