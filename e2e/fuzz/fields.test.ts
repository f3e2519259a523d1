import fc from "fast-check";
import { expect, test } from "vitest";
import { clientAddress, clientNetwork, requestOrigin } from "@/lib/http/guards/client-address";
import { returnPath } from "@/lib/http/pages/return-path";
import { readEvent } from "@/lib/lessons/hook/protocol";
import { decimalOf, parseMinor } from "@/lib/core/money/currency";
import { parseUsd, usdDecimal } from "@/lib/core/money/usd";
import { parsePayee } from "@/lib/screening/payee";
import { damagedJson, damagedText, fuzz, unlessRefused } from "./damage";

test("an amount that is accepted is whole, and reads back as itself", () =>
  fuzz(fc.oneof(damagedText("1250.50"), fc.double()), (amount) => {
    const micros = parseUsd(amount) ?? 0;
    expect([Number.isSafeInteger(micros), parseUsd(usdDecimal(micros))]).toEqual([true, micros]);
    const minor = parseMinor(amount, "EUR") ?? 0;
    expect([Number.isSafeInteger(minor), parseMinor(decimalOf({ minor, currency: "EUR" }), "EUR")]).toEqual([
      true,
      minor,
    ]);
  }));

test("a payee that is accepted has one canonical form, which its own group covers", () => {
  const names = ["https://www.eu.Vendor.co.uk./a", "bücher.example", `0x${"aB".repeat(20)}`];
  return fuzz(fc.oneof(...names.map(damagedText)), (text) => {
    const parsed = parsePayee(text);
    if ("problem" in parsed) return;
    expect(parsePayee(parsed.payee.id)).toEqual(parsed);
    expect(parsed.payee.coveredBy.at(-1)).toBe(parsed.payee.group);
  });
});

test("damaged proxy headers still give an address and an origin", () => {
  const settings = { trustProxy: 1, publicUrl: "https://tripwire.example" };
  const chains = ["192.0.2.1, 198.51.100.7:443", "[2001:db8::1]:443", "fe80::1%eth0", "::ffff:192.0.2.1"];
  const sent = fc.record({
    "x-forwarded-for": fc.oneof(...chains.map(damagedText)),
    "x-forwarded-host": damagedText("tripwire.example:8443"),
    "x-forwarded-proto": damagedText("https"),
  });
  return fuzz(sent, (values: Record<string, string>) => {
    const headers = { get: (name: string) => values[name] ?? null };
    expect(clientAddress(headers, settings)).toMatch(/^[\w.:%]+$/);
    expect(clientNetwork(headers, settings)).toMatch(/^[\w.:/]+$/);
    const origin = requestOrigin(headers, settings);
    expect(new URL(origin).origin).toBe(origin);
  });
});

test("a damaged return path never leads off the site", () =>
  fuzz(damagedText("/r/./..//other.example?a=b"), (asked) => {
    expect(new URL(returnPath(asked), "https://tripwire.example").origin).toBe("https://tripwire.example");
  }));

test("a damaged hook event is read or refused", () =>
  fuzz(damagedJson({ tool_name: "Bash", tool_input: { command: "ls" }, cwd: "/" }), async (text) => {
    expect(typeof ((await unlessRefused(() => readEvent(text)))?.tool ?? "")).toBe("string");
  }));
