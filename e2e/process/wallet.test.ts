import { readdirSync } from "node:fs";
import { generatePrivateKey, privateKeyToAddress } from "viem/accounts";
import { expect, onTestFinished, test } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { BASE } from "@/e2e/fakes/merchant/quotes";
import { runTripwire } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { solanaSignerOf } from "@/lib/adapters/x402/wallet/wallet-keys";

const key = generatePrivateKey();

test("a key piped in comes out again, and its balance is read", async () => {
  const chain = await startChain();
  onTestFinished(chain.close);
  const env = {
    TRIPWIRE_WALLET_PASSPHRASE: "correct horse battery",
    X402_NETWORKS: BASE.network,
    X402_RPC_URL: chain.url,
  };
  const options = { folder: scratchFolder(), env };

  const imported = await runTripwire(["wallet", "import"], {
    ...options,
    input: `\ufeff ${key.slice(2).toUpperCase()}\r\n`,
  });
  expect(imported).toMatchObject({ code: 0, stdout: expect.stringContaining(privateKeyToAddress(key)) });
  expect(await runTripwire(["wallet", "export"], options)).toMatchObject({ code: 0, stdout: `${key}\n` });
  const { stdout } = await runTripwire(["wallet", "balance", "--json"], options);
  const account = { address: privateKeyToAddress(key), network: BASE.network, testnet: false, balanceUsd: 100 };
  expect(JSON.parse(stdout)).toEqual({ ...account, accounts: [account] });

  const added = JSON.parse((await runTripwire(["wallet", "add-solana", "--json"], options)).stdout);
  const phrase = (await runTripwire(["wallet", "export", "--phrase"], options)).stdout.trim();
  expect(added).toMatchObject({ address: account.address, solanaAddress: (await solanaSignerOf(phrase)).address });
});

test.each([
  ["as an argument", [key], "", /never.*argument/],
  ["cut short", [], key.slice(0, -1), /not a private key/],
])("a key %s is refused, and not repeated", async (_name, args, input, complaint) => {
  const folder = scratchFolder();
  const { code, stderr } = await runTripwire(["wallet", "import", ...args], { folder, input });
  expect([code, stderr]).toEqual([1, expect.stringMatching(complaint)]);
  expect(stderr).not.toContain(key.slice(2, -1));
  expect(readdirSync(folder, { recursive: true }).join()).not.toContain("wallet.json");
});
