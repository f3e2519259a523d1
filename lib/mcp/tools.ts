import { fetchTool } from "./fetch-tool";
import { PAYMENT_TOOLS } from "./payment-tools";
import { PAYOUT_TOOLS } from "./payout-tools";
import { findTool, quoteTool } from "./shopping-tools";
import type { McpTool } from "./tool";

/** Every tool of /api/mcp. `tripwire mcp` mirrors that route, so a tool added here is on both transports. */
export const TOOLS: McpTool[] = [...PAYMENT_TOOLS, fetchTool, quoteTool, findTool, ...PAYOUT_TOOLS];
