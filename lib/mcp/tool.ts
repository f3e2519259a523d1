import type { CallToolResult, Tool, ToolAnnotations } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Principal } from "@/lib/identity/principal";
import { parseInput } from "@/lib/core/validation";
import type { Runtime } from "@/lib/runtime/runtime";

/** What a client is told about a tool. */
export interface ToolSpec<Input extends z.ZodType = z.ZodType> {
  name: string;
  title: string;
  description: string;
  input: Input;
  /** The shape of `structuredContent`. It is not listed: a receipt's schema alone is 6 KB of a model's context. */
  output?: z.ZodType;
  /** A halt refuses every tool whose `readOnlyHint` is false. */
  annotations: ToolAnnotations & { readOnlyHint: boolean };
}

export interface ToolContext {
  runtime: Runtime;
  caller: Principal;
  /** The client's id for this call. */
  callId?: string | number;
  /** Fires when the client stops waiting. */
  signal: AbortSignal;
  /** Absent when the client did not ask for progress. */
  progress?: (message: string) => void;
  /** Throws once the caller's key is revoked. For a tool that waits. */
  requireAdmitted(): Promise<void>;
}

interface ToolRules {
  /** Everyone who may call /api/mcp, unless given. To anyone else the tool does not exist. */
  offeredTo?: (caller: Principal) => boolean;
  /** Told when a caller to whom the tool is not offered calls it all the same. */
  onWithheld?: (input: unknown, session: Pick<ToolContext, "runtime" | "caller">) => Promise<void>;
  /** The tool runs during a halt because it gives the refusal itself. */
  answersHalt?: boolean;
}

export interface McpTool extends ToolRules {
  spec: ToolSpec;
  call(input: unknown, context: ToolContext): Promise<CallToolResult>;
}

/** A `TripwireError` thrown by `run` reaches the agent as an error result. */
export function defineTool<Input extends z.ZodType>(
  spec: ToolSpec<Input>,
  run: (input: z.output<Input>, context: ToolContext) => Promise<CallToolResult>,
  rules: ToolRules = {},
): McpTool {
  return { ...rules, spec, call: (input, context) => run(parseInput(spec.input, input, "The input"), context) };
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** An optional field also takes null, but is not listed so: clients send a string for a field with no plain `type`. */
function withoutNull({ anyOf, type, ...rest }: JsonSchema): JsonSchema {
  const options = anyOf?.filter((option) => option.type !== "null");
  if (options) return options.length === 1 ? { ...options[0], ...rest } : { ...rest, anyOf: options };
  const types = [type ?? []].flat().filter((name) => name !== "null");
  return { ...rest, type: types.length > 1 ? types : types[0] };
}

/** Rules that a model keeps unprompted. The input is held to them all the same. */
function withoutTheObvious({ jsonSchema }: { jsonSchema: JsonSchema }): void {
  delete jsonSchema.minLength;
  delete jsonSchema.propertyNames;
  if (jsonSchema.format === "base64") delete jsonSchema.pattern;
}

export function listingOf({ input, output, ...described }: ToolSpec): Tool {
  const options = { io: "input", unrepresentable: "any", override: withoutTheObvious } as const;
  const { $schema, properties = {}, ...object } = z.toJSONSchema(input, options);
  const fields = Object.entries(properties).map(([name, field]) => [
    name,
    typeof field === "boolean" || object.required?.includes(name) ? field : withoutNull(field),
  ]);
  const inputSchema = { ...object, type: "object", properties: Object.fromEntries(fields) };
  return { ...described, inputSchema } as Tool;
}

export function toolResult(text: string, structuredContent: Record<string, unknown>): CallToolResult {
  return { content: [{ type: "text", text }], structuredContent };
}

export function toolError(text: string): CallToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
