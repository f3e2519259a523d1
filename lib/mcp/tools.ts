import { PAYMENT_TOOLS } from "./payment-tools";
import { PAYOUT_TOOLS } from "./payout-tools";
import type { McpTool } from "./tool";

/** Every tool of /api/mcp. `tripwire mcp` mirrors that route, so a tool added here is on both transports. */
export const TOOLS: McpTool[] = [...PAYMENT_TOOLS, ...PAYOUT_TOOLS];
