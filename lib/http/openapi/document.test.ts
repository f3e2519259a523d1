import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fromJsonSchema } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { anIntent } from "@/e2e/support/intents";
import { routeCaller } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import type { Route } from "@/lib/http/route";
import { packagePath } from "@/lib/system/package-path";
import { getOpenApi } from "@/lib/http/router";

async function described() {
  const world = await testRuntime();
  const { body: document } = await routeCaller(world.runtime)(getOpenApi);
  const accepts = async (schema: object, value: unknown): Promise<boolean> =>
    !(await fromJsonSchema({ ...schema, components: document.components } as object)["~standard"].validate(value))
      .issues;
  return { ...world, document, accepts };
}

test("describes each declared route and the gateway, and nothing else", async () => {
  const folder = packagePath("lib", "http", "routes");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /(?<!\.test|index)\.ts$/.test(name),
  );
  const modules = await Promise.all(files.map((file) => import(join(folder, file))));
  const served = [getOpenApi, ...modules.flatMap((module) => Object.values<Route>(module))]
    .filter((value) => typeof value === "function" && "spec" in value)
    .map(({ spec }) => `${spec.method} ${spec.path.replace(/:(\w+)/g, "{$1}")}`)
    .concat(
      Object.keys(await import("@/app/api/pay/[[...target]]/route")).map((method) => `${method} /api/pay/{target}`),
    );
  const { document } = await described();
  const listed = Object.entries<object>(document.paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(listed.sort(), "A new file of routes belongs in lib/http/routes/index.ts").toEqual(served.sort());
});

test("its schemas accept a real intent and a real receipt, and refuse broken ones", async () => {
  const { document, accepts, pay } = await described();
  const intent = document.paths["/api/intents"].post.requestBody.content["application/json"].schema;
  const receipt = document.paths["/api/receipts/{id}"].get.responses["2XX"].content["application/json"].schema;
  const paid = JSON.parse(JSON.stringify(await pay()));

  expect(await accepts(intent, anIntent({ amountUsd: "0.10", url: null }))).toBe(true);
  expect(await accepts(intent, anIntent({ amount: 1 }))).toBe(false);
  expect(await accepts(receipt, { ...paid, addedLater: true })).toBe(true);
  expect(await accepts(receipt, { ...paid, status: "paid" })).toBe(false);
});

test("says which routes need a key, and names their parameters", async () => {
  const { paths } = (await described()).document;
  expect(paths["/api/openapi.json"].get.security).toEqual([]);
  expect(paths["/api/receipts/{id}"].get).toMatchObject({
    security: [{ bearer: [] }],
    parameters: [
      { name: "id", in: "path", required: true },
      { name: "wait", in: "query", required: false },
    ],
  });
});
