import { HTTP_STATUS } from "@/lib/core/errors";
import type { RouteSpec } from "@/lib/http/route";
import { receiptSchema } from "@/lib/payments/receipts/schema";
import manifest from "@/package.json";
import { z } from "zod";
import { ANY_BYTES, GATEWAY_PATHS } from "./gateway";

type JsonSchema = z.core.JSONSchema.JSONSchema;

const errorSchema = z.object({
  error: z.string().describe("What is wrong and what to do."),
  code: z.enum([...Object.keys(HTTP_STATUS), "internal"]),
  issues: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
});

const NAMED_SCHEMAS = new Map<unknown, string>([
  [receiptSchema, "Receipt"],
  [errorSchema, "Error"],
]);

const CALLERS: Record<RouteSpec["access"], string> = {
  open: "Needs no sign-in.",
  agent: "For an agent, which sees only its own, or the owner.",
  viewer: "For any person, the read-only viewer included.",
  operator: "For an operator, an approver or an owner.",
  approver: "For an approver or an owner.",
  owner: "For an owner only.",
};

function jsonSchema(schema: z.ZodType, io: "input" | "output", defining = false): JsonSchema {
  const { $schema, ...described } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema: node }) => {
      // Replies gain fields over time, and a generated client must not refuse them.
      if (io === "output" && node.additionalProperties === false) delete node.additionalProperties;
      const name = NAMED_SCHEMAS.get(zodSchema);
      if (!name || defining) return;
      Object.keys(node).forEach((keyword) => Reflect.deleteProperty(node, keyword));
      node.$ref = `#/components/schemas/${name}`;
    },
  });
  return described;
}

function parameters({ path, query }: RouteSpec): object[] {
  const { properties = {}, required = [] } = query ? jsonSchema(query, "input") : {};
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => name);
  return [
    ...inPath.map((name) => ({ name, in: "path", required: true, schema: { type: "string" } })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
  ];
}

function operationId({ method, path }: RouteSpec): string {
  const words = path.replace("/api/", "").replaceAll(":", "by/").split(/\W+/);
  return method.toLowerCase() + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

function passkeyNote({ loosens }: RouteSpec): string {
  if (!loosens) return "";
  return ` Once a passkey is enrolled, ${loosens.when ? "a request that loosens control" : "it"} needs the passkey.`;
}

function operation(spec: RouteSpec): object {
  const { summary, access, body, raw, response, status, path } = spec;
  const json = (schema: JsonSchema): object => ({ content: { "application/json": { schema } } });
  const success = { description: "Done.", ...(response && json(jsonSchema(response, "output"))) };
  return {
    operationId: operationId(spec),
    summary,
    description: CALLERS[access] + passkeyNote(spec),
    tags: [path.split("/")[2]],
    security: access === "open" ? [] : [{ bearer: [] }],
    parameters: parameters(spec),
    requestBody: body ? { required: true, ...json(jsonSchema(body, "input")) } : raw && ANY_BYTES,
    responses: {
      // A handler may answer with another success too, such as 200 for a repeat or 204 for nothing to say.
      ...((status ?? response) && { [status ?? 200]: success }),
      "2XX": success,
      default: { description: "Refused.", ...json(jsonSchema(errorSchema, "output")) },
    },
  };
}

export function openApiDocument(specs: RouteSpec[]): object {
  const paths: Record<string, Record<string, object>> = { ...GATEWAY_PATHS };
  for (const spec of specs.toSorted((a, b) => a.path.localeCompare(b.path))) {
    (paths[spec.path.replace(/:(\w+)/g, "{$1}")] ??= {})[spec.method.toLowerCase()] = operation(spec);
  }
  return {
    openapi: "3.1.0",
    info: { title: "Tripwire", version: manifest.version, description: manifest.description },
    servers: [{ url: "/" }],
    paths,
    components: {
      schemas: { Receipt: jsonSchema(receiptSchema, "output", true), Error: jsonSchema(errorSchema, "output", true) },
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer", description: "An agent key, the owner token or the viewer token." },
      },
    },
  };
}
