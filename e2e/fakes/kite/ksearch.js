#!/usr/bin/env node
import { main } from "./program.js";

/** Loose on purpose: any part of any word finds a host, so lookalikes come back too. */
function search(books, flags, given) {
  const words = given.map((word) => word.toLowerCase());
  const parts = words.flatMap((word) => word.split(/[.-]/)).filter((part) => part && part !== "example");
  const hosts = books.catalog.filter((host) => parts.some((part) => host.includes(part)));
  const top = Number(flags.top ?? 10);
  const lines = hosts.slice(0, top).map((host, index) => ({ rank: index + 1, host, method: "POST", path: "/x402" }));
  return { exit: 0, reply: { query: { words, top, dropped: [] }, matched: hosts.length, shown: lines.length, lines } };
}

await main({
  "--version": { flags: () => ({}), run: () => ({ exit: 0, text: "ksearch 6.13.9\n" }) },
  "service search": { flags: () => ({ top: "string", output: "string" }), takesWords: true, run: search },
});
