import { readFileSync } from "node:fs";
import semver from "semver";
import { expect, test } from "vitest";

type Locked = { dev?: boolean; optional?: boolean; engines?: { node?: string } };

const ours: string = JSON.parse(readFileSync("package.json", "utf8")).engines.node;

test("every package that Tripwire runs on supports each Node that Tripwire does", () => {
  const locked = Object.entries<Locked>(JSON.parse(readFileSync("package-lock.json", "utf8")).packages);
  const needingMore = locked.filter(
    ([, { dev, optional, engines }]) => !dev && !optional && !semver.subset(ours, engines?.node ?? "*"),
  );
  expect(needingMore.map(([path, { engines }]) => `${path} ${engines?.node}`)).toEqual([]);
});

test.each(["README.md", "scripts/prepare-checkout.js"])("%s names those versions", (file) => {
  const [first, second, last] = ours.split("||").map((range) => `${semver.minVersion(range)}`.replace(/(\.0)+$/, "+"));
  expect(readFileSync(file, "utf8")).toContain(`Node ${first}, ${second} or ${last}`);
});
