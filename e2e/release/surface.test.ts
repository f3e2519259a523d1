import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { routeCaller } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { programFor } from "@/lib/cli/main";
import { createClient } from "@/lib/client";
import { getOpenApi } from "@/lib/http/router";
import { parsePolicy } from "@/lib/ladder/policy";
import { listingOf } from "@/lib/mcp/tool";
import { TOOLS } from "@/lib/mcp/tools";
import manifest from "@/package.json";
import { breaksBetween } from "./compatible";
import { readRecorded, RELEASES } from "./recording";
import { exportsOf, type Operation, type Schema, type Surface, usageOf } from "./surface";

const SOURCES: Record<string, string> = { "./client": "lib/client/index.ts", "./payouts": "lib/client/payouts.ts" };

function parametersOf({ parameters }: Operation): Schema {
  return {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}

const jsonOf = (part: Operation["requestBody"]): Schema => part?.content?.["application/json"]?.schema ?? {};

describe.each(RELEASES)("what %s offered is still offered", (release) => {
  const released = readRecorded<Surface>(release, "surface.json");

  test("every route takes what it took, and answers with every field", async () => {
    const { runtime } = await testRuntime();
    const today: Surface["openApi"] = (await routeCaller(runtime)(getOpenApi)).body;
    const breaks = Object.entries(released.openApi.paths).flatMap(([path, operations]) =>
      Object.entries(operations).flatMap(([method, was]) => {
        const [name, now] = [`${method} ${path}`, today.paths[path]?.[method]];
        if (now?.operationId !== was.operationId) return [`${name} is gone, or has another operation id`];
        return [
          ...(now.security.length > 0 && was.security.length === 0 ? [`${name} now needs a key`] : []),
          ...breaksBetween(parametersOf(was), parametersOf(now), "input", name),
          ...breaksBetween(jsonOf(was.requestBody), jsonOf(now.requestBody), "input", name),
          ...Object.entries(was.responses).flatMap(([status, reply]) =>
            breaksBetween(jsonOf(reply), jsonOf(now.responses[status]), "output", `${name} ${status}`),
          ),
        ];
      }),
    );
    for (const [name, was] of Object.entries(released.openApi.components.schemas)) {
      breaks.push(...breaksBetween(was, today.components.schemas[name] ?? {}, "output", name));
    }
    expect(breaks).toEqual([]);
  });

  test("so does every MCP tool", () => {
    // A result's schema is no longer listed. The MCP tests hold real results to `output`.
    const today = TOOLS.map(({ spec }) => {
      const outputSchema = spec.output && z.toJSONSchema(spec.output, { io: "input", unrepresentable: "any" });
      return { ...listingOf(spec), outputSchema } as Surface["tools"][number];
    });
    const breaks = released.tools.flatMap(({ name, inputSchema, outputSchema = {} }) => {
      const now = today.find((tool) => tool.name === name);
      if (!now) return [`${name} is gone`];
      return [
        ...breaksBetween(inputSchema, now.inputSchema, "input", name),
        ...breaksBetween(outputSchema, now.outputSchema ?? {}, "output", name),
      ];
    });
    expect(breaks).toEqual([]);
  });

  test("every command has its flags and arguments, and demands no more", async () => {
    for (const [typed, was] of Object.entries(released.commands)) {
      const words = typed.split(" ").filter(Boolean);
      let command = await programFor(words[0]);
      for (const word of words) command = command.commands.find((each) => each.name() === word)!;
      expect(command, `tripwire ${typed}`).toBeDefined();
      const now = usageOf(command.helpInformation());
      const demanded = command.options.filter(({ mandatory }) => mandatory).map(({ long }) => `${long} <>`);
      expect(now.flags, typed).toEqual(expect.arrayContaining(was.flags));
      expect(was.flags, typed).toEqual(expect.arrayContaining(demanded));
      expect(now.arguments.length, typed).toBeGreaterThanOrEqual(was.arguments.length);
      expect(now.arguments.filter(Boolean).length, typed).toBeLessThanOrEqual(was.arguments.filter(Boolean).length);
    }
  });

  test("every setting is there, and the example policy means the same", () => {
    // Another test holds this file to the settings that the code reads.
    const example = readFileSync(".env.example", "utf8");
    expect(released.settings.filter((name) => !example.includes(`# ${name}=`))).toEqual([]);
    expect(parsePolicy(released.examplePolicy)).toMatchObject(released.examplePolicy);
  });

  test("the package has every export, and the client every method", () => {
    expect(Object.keys(manifest.exports)).toEqual(expect.arrayContaining(Object.keys(released.exports)));
    for (const [path, source] of Object.entries(SOURCES)) {
      expect(exportsOf(source), path).toEqual(expect.arrayContaining(released.exports[path] ?? []));
    }
    expect(Object.keys(createClient())).toEqual(expect.arrayContaining(released.clientMethods));
  });
});

const text = { type: "string" };
const object = (properties: object, ...required: string[]) => ({ type: "object", properties, required }) as Schema;

test.each<[string, "input" | "output", Schema, Schema, boolean]>([
  ["a new optional input", "input", object({ a: text }), object({ a: text, b: text }), false],
  ["a new required input", "input", object({ a: text }), object({ a: text, b: text }, "b"), true],
  ["a renamed input", "input", object({ a: text }), object({ b: text }), true],
  ["an input that takes less", "input", { ...text, maxLength: 9 }, { ...text, maxLength: 8 }, true],
  ["an input that lost a choice", "input", { ...text, enum: ["a", "b"] }, { ...text, enum: ["a"] }, true],
  ["an input that takes another type too", "input", text, { anyOf: [text, { type: "number" }] }, false],
  ["a new reply field", "output", object({ a: text }), object({ a: text, b: text }, "b"), false],
  ["a reply field that may now be absent", "output", object({ a: text }, "a"), object({ a: text }), true],
  ["a reply that may now be null", "output", text, { anyOf: [text, { type: "null" }] }, true],
  ["a field lost inside a list", "output", { items: object({ a: text }) }, { items: object({}) }, true],
])("the comparison judges %s", (_name, side, was, now, isBreak) => {
  expect(breaksBetween(was, now, side, "it").length > 0).toBe(isBreak);
});
