import { keepDriving } from "@/lib/http/keep-driving";
import { postMcp } from "@/lib/http/routes/mcp";

export const POST = keepDriving(postMcp);
