import { authorizationTypes } from "@x402/evm";
import fc from "fast-check";
import { getAddress, toHex } from "viem";
import { privateKeyToAccount } from "viem/accounts";
import { expect, test } from "vitest";
import { withNativeSigning } from "./native-signing";

const hex = (bytes: number) => fc.uint8Array({ minLength: bytes, maxLength: bytes }).map((value) => toHex(value));
const amount = fc.bigInt(0n, 2n ** 256n - 1n);
const typedData = fc.record({
  domain: fc.record({
    name: fc.constantFrom("USD Coin", "USDC"),
    version: fc.constantFrom("2", undefined),
    chainId: fc.constantFrom(8453, 84532n),
    verifyingContract: fc.constantFrom(`0x${"1".repeat(40)}`, `0x${"2".repeat(40)}`),
  }),
  types: fc.constant(authorizationTypes),
  primaryType: fc.constant("TransferWithAuthorization"),
  message: fc.record({
    from: hex(20),
    to: hex(20),
    value: amount,
    validAfter: amount,
    validBefore: amount,
    nonce: hex(32),
  }),
});

test("libsecp256k1 gives the signature that viem does, and refuses what viem refuses", async () => {
  const key = `0x${"ab".repeat(32)}` as const;
  const pure = privateKeyToAccount(key);
  const native = await withNativeSigning(
    { ...pure, signTypedData: () => Promise.reject(new Error("not native")) },
    key,
  );
  await fc.assert(
    fc.asyncProperty(typedData, async (typed) => {
      expect(await native.signTypedData(typed)).toBe(await pure.signTypedData(typed));
      await expect(native.signTypedData({ ...typed, message: { ...typed.message, value: -1n } })).rejects.toThrow(
        /range/,
      );
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("any field, well formed or not, is signed or refused as viem would", async () => {
  const key = `0x${"cd".repeat(32)}` as const;
  const pure = privateKeyToAccount(key);
  const native = await withNativeSigning(pure, key);
  const address = getAddress(`0x${"ab12".repeat(10)}`);
  const word = `0x${"aB".repeat(32)}`;
  const values = {
    address: [address, address.toLowerCase(), address.replace(/a/i, "A").replace("B", "b"), address.slice(0, -1), 1n],
    uint256: [0n, 2n ** 256n - 1n, 2n ** 256n, 7, "7", undefined],
    bytes32: [word, word.replace("0x", "0X"), word.slice(0, -2), `${word}00`, word.replace("a", "g"), 1n],
    uint8: [255n, 256n],
    string: [word],
  };
  const domain = { name: "USD₮0", chainId: 8453, verifyingContract: address };
  for (const [type, samples] of Object.entries(values)) {
    for (const value of samples) {
      const types = { Unused: [{ name: "flag", type: "bool" }], Permit: [{ name: "value", type }] };
      const typed = { domain, types, primaryType: "Permit", message: { value } };
      const signed = [native, pure].map((account) => account.signTypedData(typed).catch(() => "refused"));
      const [ours, viems] = await Promise.all(signed);
      expect(ours, `${type} ${value}`).toBe(viems);
    }
  }
});
