import { expect, test } from "vitest";
import { WalletIndex } from "./wallets";

const BODY = "52908400098527886e0f7030069857d2e4169ee7";
const SOLANA = "7xKXtg2CW87d97TXJSDpbD5jBkheTqA83TZRuJosgAsU";
/** The known address with all but its first and last few characters replaced. */
const keeping = (first: number, last: number) =>
  `0x${BODY.slice(0, first)}${"a".repeat(40 - first - last)}${BODY.slice(40 - last)}`;

function find(address: string) {
  const index = new WalletIndex();
  for (const known of [`0x52${"b".repeat(36)}e7`, `0x${BODY}`, SOLANA]) index.add(known);
  return index.find(address);
}

test.each([
  [2, 4, "the first 2 and last 4 characters match, and the middle does not"],
  [4, 2, "the first 4 and last 2 characters match, and the middle does not"],
  [36, 0, "only a few characters differ"],
  [0, 36, "only a few characters differ"],
])("an address that keeps the first %i and last %i is a copy", (first, last, detail) => {
  expect(find(keeping(first, last))).toEqual({ resembles: `0x${BODY}`, kind: "wallet", detail });
});

test.each([
  [2, 3],
  [1, 20],
  [35, 0],
  [0, 35],
])("one that keeps the first %i and last %i is not", (first, last) => {
  expect(find(keeping(first, last))).toBeUndefined();
});

test("a Solana address in another case is another wallet, and a copy", () => {
  expect(find(SOLANA.replace("xK", "Xk"))).toMatchObject({
    resembles: SOLANA,
    detail: "only the case of its letters differs",
  });
});
