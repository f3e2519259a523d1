import { DEFAULT_ASSETS as EVM_ASSETS } from "@x402/evm";
import { DEFAULT_ASSETS as SOLANA_ASSETS } from "@x402/svm";
import { expect, test } from "vitest";
import { findAsset, findNetwork } from "./assets";

test("every token of the official packages is valued, with their decimals and signing domain", () => {
  const official = Object.entries({ ...EVM_ASSETS, ...SOLANA_ASSETS }).flatMap(([id, tokens]) =>
    tokens.map((token) => ({ id, ...token })),
  );
  const astray = official.filter(({ id, asset, decimals, name, version }) => {
    const network = findNetwork(id);
    const ours = network && findAsset(network, asset);
    return (
      ours?.decimals !== decimals || (ours.domain && (ours.domain.name !== name || ours.domain.version !== version))
    );
  });
  expect(official.length).toBeGreaterThan(25);
  expect(astray).toEqual([]);
});
