import { authorizationTypes } from "@x402/evm";
import fc from "fast-check";
import { toHex } from "viem";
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
