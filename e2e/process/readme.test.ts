import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startServer } from "@/e2e/support/server";

const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (path: string) => readFileSync(path, "utf8");
const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, captured]) => captured!);

test("the README's curl prints what it bought, and leaves a receipt", async () => {
  const server = await startServer();
  onTestFinished(server.stop);
  const [example] = captures(read("README.md"), /```sh\n(curl [^`]+)```/g);
  const command = example!.replace("http://127.0.0.1:8787", server.url);
  const { stdout } = await promisify(execFile)("sh", ["-c", command], {
    env: { PATH: process.env.PATH, NODE_ENV: "test" },
  });
  expect(JSON.parse(stdout)).toMatchObject({ query: "tides", results: { length: 2 } });
  const { receipts } = await (await fetch(`${server.url}/api/receipts`)).json();
  expect(receipts).toMatchObject([{ status: "approved", payment: { executed: true, amountUsd: 0.01 } }]);
});

test("every script that the docs name exists", () => {
  const scripts = Object.keys(JSON.parse(read("package.json")).scripts);
  expect(scripts).toEqual(
    expect.arrayContaining(PAGES.flatMap((page) => captures(read(page), /npm run (?:-s |--silent )?([\w:]+)/g))),
  );
});

test("every link between pages leads somewhere, and the README lists every page", () => {
  const headingsOf = (path: string) =>
    captures(read(path), /^#+ (.*)$/gm).map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    captures(read(page), /\]\((?!https?:)([^)]+)\)/g).flatMap((link) => {
      const [file, heading] = link.split("#");
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!heading || headingsOf(target).includes(heading)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});
