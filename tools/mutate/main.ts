// Removes one guard at a time from a private copy, and fails unless a test notices each.
import { availableParallelism } from "node:os";
import { Command } from "commander";
import { print } from "@/lib/cli/output";
import { run } from "@/scripts/prepare-checkout.js";
import { type Copy, makeCopy } from "./copy";
import { FIREWALL } from "./firewall";
import { GATEWAY } from "./gateway";
import { PAYOUTS } from "./payouts";
import { WALLET } from "./wallet";

const options = new Command("npm run mutate --")
  .option("--list", "show the catalogue")
  .option("--only <pattern>", "run the mutations whose name or file matches")
  .option("--pure", "run Stryker over the pure folders instead")
  .parse()
  .opts<{ list?: boolean; only?: string; pure?: boolean }>();

const wanted = new RegExp(options.only ?? "", "i");
const mutations = [...FIREWALL, ...GATEWAY, ...PAYOUTS, ...WALLET].filter(({ name, edits }) =>
  wanted.test(`${name} ${edits[0]![0]}`),
);

/** Shares work between the copies, each taking the next piece when it is free. */
async function shareOut<Piece>(copies: Copy[], pieces: Piece[], work: (copy: Copy, piece: Piece) => Promise<void>) {
  const waiting = [...pieces];
  await Promise.all(
    copies.map(async (copy) => {
      for (let piece = waiting.shift(); piece; piece = waiting.shift()) await work(copy, piece);
    }),
  );
}

async function runCatalogue() {
  const copies = Array.from({ length: Math.min(4, availableParallelism()) }, makeCopy);
  try {
    print("Running the tests unchanged first…");
    await shareOut(copies, [...new Set(mutations.flatMap(({ tests }) => tests))], async (copy, file) => {
      const { success, failedTest } = await copy.runTests([file]);
      if (!success)
        throw new Error(`${file} fails with no guard removed (${failedTest}), so no result would mean anything.`);
    });
    let killed = 0;
    await shareOut(copies, mutations, async (copy, mutation) => {
      const test = await copy.noticedBy(mutation);
      if (test) killed++;
      print(test ? `killed    ${mutation.name}\n            by: ${test}` : `SURVIVED  ${mutation.name}`);
    });
    print(`${killed} of ${mutations.length} mutations killed.`);
    if (killed < mutations.length || killed === 0) process.exitCode = 1;
  } finally {
    for (const copy of copies) copy.remove();
  }
}

if (options.list) for (const { name, edits } of mutations) print(`${name}  (${edits[0]![0]})`);
else if (options.pure)
  run(
    process.execPath,
    ["node_modules/@stryker-mutator/core/bin/stryker.js", "run", "tools/mutate/stryker.json"],
    "inherit",
  );
else await runCatalogue();
